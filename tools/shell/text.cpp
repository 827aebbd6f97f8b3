#include "shell/text.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>
#include <utf8proc.h>

namespace ostraca::shell {
namespace {

constexpr utf8proc_int32_t kNotUtf8 = -1;

struct Character {
  std::string_view bytes;
  utf8proc_int32_t code;

  bool is_control() const { return code < ' ' || (code >= 0x7f && code < 0xa0); }
};

/// Removes the first character, or the first byte if it starts none.
Character take_character(std::string_view& text) {
  utf8proc_int32_t code = kNotUtf8;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  const Character character = {text.substr(0, length > 0 ? length : 1), code};
  text.remove_prefix(character.bytes.size());
  return character;
}

bool is_printable_ascii(char c) {
  return c >= ' ' && c <= '~';
}

/// Moves the leading bytes that satisfy `is_plain` in one piece: most text is nothing else.
template <class Predicate>
void move_plain_bytes(std::string_view& text, std::string& out, Predicate is_plain) {
  const auto length = std::ranges::find_if_not(text, is_plain) - text.begin();
  out.append(text.data(), length);
  text.remove_prefix(length);
}

/// The spelling that C and JSON share, if there is one.
std::string_view short_escape(utf8proc_int32_t code) {
  switch (code) {
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\t':
      return "\\t";
    case '"':
      return "\\\"";
    case '\\':
      return "\\\\";
    default:
      return {};
  }
}

void append_visible(std::string& out, const Character& character) {
  if (!character.is_control()) {
    out += character.bytes;
  } else if (const std::string_view escape = short_escape(character.code); !escape.empty()) {
    out += escape;
  } else {
    for (const unsigned char byte : character.bytes) {
      fmt::format_to(std::back_inserter(out), "\\x{:02x}", byte);
    }
  }
}

void append_json_character(std::string& out, const Character& character) {
  if (const std::string_view escape = short_escape(character.code); !escape.empty()) {
    out += escape;
  } else if (character.code == kNotUtf8) {
    out += "\\ufffd";
  } else if (character.is_control()) {
    fmt::format_to(std::back_inserter(out), "\\u{:04x}", character.code);
  } else {
    out += character.bytes;
  }
}

}  // namespace

std::string escape_controls(std::string_view text, Layout layout) {
  const auto is_plain = [layout](char c) {
    return is_printable_ascii(c) || (layout == Layout::Keep && (c == '\n' || c == '\t'));
  };
  std::string out;
  move_plain_bytes(text, out, is_plain);
  while (!text.empty()) {
    append_visible(out, take_character(text));
    move_plain_bytes(text, out, is_plain);
  }
  return out;
}

void append_json_string(std::string& out, std::string_view text) {
  const auto is_plain = [](char c) { return is_printable_ascii(c) && c != '"' && c != '\\'; };
  out += '"';
  move_plain_bytes(text, out, is_plain);
  while (!text.empty()) {
    append_json_character(out, take_character(text));
    move_plain_bytes(text, out, is_plain);
  }
  out += '"';
}

std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, is_printable_ascii)) {
    return text.size();
  }
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = take_character(text);
    width += character.code == kNotUtf8 ? 1 : utf8proc_charwidth(character.code);
  }
  return width;
}

std::size_t character_start(std::string_view text, std::size_t offset) {
  while (offset > 0 && (text[offset] & 0xc0) == 0x80) {
    --offset;
  }
  return offset;
}

std::string with_commas(std::uint64_t number) {
  if (number < 1000) {
    return std::to_string(number);
  }
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

}  // namespace ostraca::shell
