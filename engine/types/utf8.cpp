#include "types/utf8.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace ostraca::utf8 {
namespace {

using CodePoint = utf8proc_int32_t;

bool is_ascii(char byte) {
  return (byte & 0x80) == 0;
}

/// The code point of one character, or a negative number if it is malformed.
CodePoint decode(std::string_view character) {
  if (character.size() == 1 && is_ascii(character[0])) {
    return character[0];
  }
  const auto size = static_cast<utf8proc_ssize_t>(character.size());
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(character.data());
  CodePoint code = 0;
  return utf8proc_iterate(bytes, size, &code) == size ? code : -1;
}

CodePoint lower(CodePoint code) {
  if (code >= 0x80) {
    return utf8proc_tolower(code);
  }
  return code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
}

CodePoint upper(CodePoint code) {
  if (code >= 0x80) {
    return utf8proc_toupper(code);
  }
  return code >= 'a' && code <= 'z' ? code - ('a' - 'A') : code;
}

std::string map_case(std::string_view text, CodePoint (*map)(CodePoint)) {
  std::string mapped;
  mapped.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view character = char_at(text, at);
    at += character.size();
    const CodePoint code = map(decode(character));
    if (code < 0) {
      mapped += character;
    } else if (code < 0x80) {
      mapped += static_cast<char>(code);
    } else {
      std::array<utf8proc_uint8_t, 4> bytes{};
      mapped.append(bytes.data(), bytes.data() + utf8proc_encode_char(code, bytes.data()));
    }
  }
  return mapped;
}

}  // namespace

bool is_valid(std::string_view text) {
  // A loop without an exit, so that the compiler checks many bytes at once.
  char all_bits = 0;
  for (const char byte : text) {
    all_bits = static_cast<char>(all_bits | byte);
  }
  if (is_ascii(all_bits)) {
    return true;
  }
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view character = char_at(text, at);
    if (decode(character) < 0) {
      return false;
    }
    at += character.size();
  }
  return true;
}

std::size_t count_chars(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::size_t offset_of(std::string_view text, std::size_t chars) {
  std::size_t offset = 0;
  for (; chars > 0 && offset < text.size(); --chars) {
    offset += char_at(text, offset).size();
  }
  return offset;
}

std::string to_lower(std::string_view text) {
  return map_case(text, lower);
}

std::string to_upper(std::string_view text) {
  return map_case(text, upper);
}

bool same_letter(std::string_view left, std::string_view right) {
  // Through the capital, because a letter such as sigma has two small forms.
  return lower(upper(decode(left))) == lower(upper(decode(right)));
}

}  // namespace ostraca::utf8
