#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "shell/input.h"

namespace ostraca::shell {

/// One SQL statement, or one line that starts with a dot.
struct Command {
  std::string_view text;
  std::string_view file;  ///< Empty when it was typed or is an argument.
  std::size_t line = 1;

  bool is_dot_command() const { return text.starts_with('.'); }
};

/// Cuts text into commands as it arrives, in time linear in its size.
class Script {
 public:
  explicit Script(std::string text);
  Script(Input& input, std::string file);

  /// Valid until the next call. Waits for input only while it has no whole command. The last
  /// statement needs no semicolon.
  std::optional<Command> next();

 private:
  std::string_view rest() const { return std::string_view(buffer_).substr(start_); }
  std::string_view take(std::size_t length);
  void read_more();

  Input* input_ = nullptr;  ///< Null once it has ended.
  std::string file_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t line_ = 1;
};

}  // namespace ostraca::shell
