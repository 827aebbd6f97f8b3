#include "shell/descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace ostraca::shell {

Descriptor::Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {}

Descriptor Descriptor::open(const std::string& path, int flags) {
  const int number = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (number < 0) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot open " + path);
  }
  return {number, path};
}

Descriptor Descriptor::standard_input() {
  return {STDIN_FILENO, "stdin"};
}

Descriptor Descriptor::standard_output() {
  return {STDOUT_FILENO, "stdout"};
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  std::swap(name_, other.name_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ > STDERR_FILENO) {
    ::close(number_);
  }
}

bool Descriptor::is_terminal() const {
  return ::isatty(number_) == 1;
}

void reserve_standard_descriptors() {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; ++number) {
    if (::fcntl(number, F_GETFD) < 0) {
      ::open("/dev/null", O_RDONLY);  // Read-only, so that writing a result still fails.
    }
  }
}

}  // namespace ostraca::shell
