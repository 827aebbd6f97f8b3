#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// A character is one code point. Invalid text gives meaningless results, but is safe to pass.

namespace ostraca::utf8 {

bool is_valid(std::string_view text);

inline bool is_continuation(char byte) {
  return (byte & 0xc0) == 0x80;
}

/// The character that starts at byte `offset`, which is inside the text.
inline std::string_view char_at(std::string_view text, std::size_t offset) {
  std::size_t end = offset + 1;
  while (end < text.size() && is_continuation(text[end])) {
    ++end;
  }
  return {text.data() + offset, end - offset};
}

std::size_t count_chars(std::string_view text);

/// The bytes that the first `chars` characters take, or all if there are fewer.
std::size_t offset_of(std::string_view text, std::size_t chars);

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

/// Whether two single characters differ at most in case.
bool same_letter(std::string_view left, std::string_view right);

}  // namespace ostraca::utf8
