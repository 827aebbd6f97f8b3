#pragma once

#include <chrono>
#include <string>

#include "shell/descriptor.h"

namespace ostraca::shell {

/// Where the text of a script comes from.
class Input {
 public:
  virtual ~Input() = default;

  /// Waits for more text and appends it to `pending`, which holds the unfinished command, if any.
  /// False at the end, or after Ctrl-C.
  virtual bool read(std::string& pending) = 0;

  /// Whether `read` would return without waiting any longer than this.
  virtual bool ready_within(std::chrono::milliseconds wait) = 0;
};

/// A file or a pipe.
class FileInput : public Input {
 public:
  explicit FileInput(Descriptor file);

  bool read(std::string& pending) override;
  bool ready_within(std::chrono::milliseconds wait) override;

 private:
  Descriptor file_;
};

}  // namespace ostraca::shell
