#pragma once

#include "ostraca/session.h"

namespace ostraca::shell {

/// While it exists, Ctrl-C cancels the connection's statement instead of ending the process.
/// One at a time.
class InterruptHandler {
 public:
  explicit InterruptHandler(const Connection& connection);
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
  ~InterruptHandler();

 private:
  void (*previous_)(int);
};

/// True from a Ctrl-C until `clear_interrupt`, for work that is not a running statement.
bool interrupted();
void clear_interrupt();
/// Throws `ErrorCode::Cancelled`.
void fail_if_interrupted();

/// Makes a closed pipe and a file size limit fail the write instead of killing the process.
void ignore_write_signals();

}  // namespace ostraca::shell
