#pragma once

#include <string_view>

namespace ostraca {

/// Reads a number or a date from left to right, ignoring the white space around it.
class TextScanner {
 public:
  explicit TextScanner(std::string_view text) : rest_(text) {
    while (!rest_.empty() && is_space(rest_.front())) {
      rest_.remove_prefix(1);
    }
    while (!rest_.empty() && is_space(rest_.back())) {
      rest_.remove_suffix(1);
    }
  }

  std::string_view rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }

  /// Steps past the next character if it is `wanted`.
  bool accept(char wanted) {
    if (rest_.empty() || rest_.front() != wanted) {
      return false;
    }
    rest_.remove_prefix(1);
    return true;
  }

  /// Steps past a sign: 1 or -1, and 0 if there is none.
  int sign() {
    if (accept('-')) {
      return -1;
    }
    return accept('+') ? 1 : 0;
  }

  /// Steps past up to `most` digits, possibly none.
  std::string_view digits(std::size_t most = std::string_view::npos) {
    std::size_t count = 0;
    while (count < most && count < rest_.size() && rest_[count] >= '0' && rest_[count] <= '9') {
      ++count;
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

 private:
  static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  std::string_view rest_;
};

}  // namespace ostraca
