#include "shell/input.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "shell/signals.h"

namespace ostraca::shell {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{64} << 10;

/// Bounds the wait for a Ctrl-C that came just before it, or went to another thread.
constexpr std::chrono::milliseconds kInterruptCheckPeriod(500);

}  // namespace

FileInput::FileInput(Descriptor file) : file_(std::move(file)) {}

bool FileInput::read(std::string& pending) {
  std::array<char, kChunkBytes> chunk;
  while (!interrupted()) {
    if (!ready_within(kInterruptCheckPeriod)) {
      continue;
    }
    const ssize_t size = ::read(file_.number(), chunk.data(), chunk.size());
    if (size >= 0) {
      pending.append(chunk.data(), size);
      return size > 0;
    }
    if (const int cause = errno; cause != EINTR && cause != EAGAIN) {
      throw std::system_error(cause, std::generic_category(), "cannot read " + file_.name());
    }
  }
  return false;
}

bool FileInput::ready_within(std::chrono::milliseconds wait) {
  pollfd readable = {.fd = file_.number(), .events = POLLIN};
  return ::poll(&readable, 1, static_cast<int>(wait.count())) > 0;
}

}  // namespace ostraca::shell
