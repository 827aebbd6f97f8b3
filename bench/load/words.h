#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string_view>

// Reading the directives of a statement file.

namespace ostraca::bench::load {

inline constexpr std::string_view kSpaces = " \t\r\n";

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
  throw std::invalid_argument(fmt::format(message, std::forward<Values>(values)...));
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

/// Removes the first word from `text`. Empty when there is none.
inline std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(kSpaces));
  text = trimmed(text.substr(word.size()));
  return word;
}

inline std::int64_t whole_number(std::string_view word, std::string_view meaning,
                                 std::int64_t least = INT64_MIN, std::int64_t most = INT64_MAX) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) {
    refuse("{} must be a whole number of 64 bits, not '{}'", meaning, word);
  }
  if (number < least || number > most) {
    refuse("{} must be from {} to {}, not {}", meaning, least, most, number);
  }
  return number;
}

}  // namespace ostraca::bench::load
