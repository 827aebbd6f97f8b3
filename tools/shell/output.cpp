#include "shell/output.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "shell/text.h"

namespace ostraca::shell {
namespace {

/// Returns the error number, or 0.
int write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {  // The parent made the pipe non-blocking.
      pollfd writable = {.fd = file, .events = POLLOUT};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

}  // namespace

Output::Output(Descriptor file, bool raw)
    : file_(std::move(file)), escapes_(!raw && file_.is_terminal()) {}

int Output::drain() {
  if (escapes_) {
    buffer_ = escape_controls(buffer_, Layout::Keep);
  }
  const int cause = write_all(file_.number(), buffer_);
  buffer_.clear();
  return cause;
}

void Output::flush() {
  if (const int cause = drain(); cause != 0) {
    throw OutputError(cause, std::generic_category(), "cannot write to " + file_.name());
  }
}

void Output::end_early() {
  if (!buffer_.empty() && !buffer_.ends_with('\n')) {
    buffer_ += '\n';
  }
  drain();
}

void Output::print(std::string_view text) {
  buffer_ += text;
  flush();
}

}  // namespace ostraca::shell
