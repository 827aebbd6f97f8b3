#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>

#include "shell/descriptor.h"

namespace ostraca::shell {

/// Results could not be written. No later statement should run, since nobody would see it.
class OutputError : public std::system_error {
 public:
  using std::system_error::system_error;
};

/// The buffered destination of results. On a terminal it spells out control characters, so that no
/// mode and no command has to remember to.
class Output {
 public:
  /// `raw` sends even a terminal the bytes as they are.
  Output(Descriptor file, bool raw);

  /// Append whole characters, and call `flush_if_full` after each row.
  std::string& buffer() { return buffer_; }

  void flush_if_full() {
    if (buffer_.size() >= kBufferBytes) {
      flush();
    }
  }

  /// Throws `OutputError`. The destructor does not flush, because it could not report that.
  void flush();

  /// Writes the rows that came before a failure, ending their last line. Throws nothing, so that
  /// the first failure is the one reported.
  void end_early();

  /// Writes at once.
  void print(std::string_view text);

 private:
  static constexpr std::size_t kBufferBytes = std::size_t{64} << 10;

  /// Returns the error number, or 0.
  int drain();

  Descriptor file_;
  bool escapes_;
  std::string buffer_;
};

}  // namespace ostraca::shell
