#include "shell/signals.h"

#include <atomic>
#include <csignal>

#include "ostraca/error.h"

namespace ostraca::shell {
namespace {

std::atomic<const Connection*> target = nullptr;
std::atomic<bool> pending = false;

void on_interrupt(int /*signal*/) {
  pending = true;
  if (const Connection* connection = target) {
    connection->interrupt();  // NOLINT(bugprone-signal-handler): its contract allows this.
  }
}

}  // namespace

InterruptHandler::InterruptHandler(const Connection& connection)
    : previous_(std::signal(SIGINT, on_interrupt)) {
  target = &connection;
}

InterruptHandler::~InterruptHandler() {
  std::signal(SIGINT, previous_);
  target = nullptr;
}

bool interrupted() {
  return pending;
}

void clear_interrupt() {
  pending = false;
}

void fail_if_interrupted() {
  if (pending) {
    throw Error(ErrorCode::Cancelled, "interrupted");
  }
}

void ignore_write_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace ostraca::shell
