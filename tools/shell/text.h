#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ostraca::shell {

inline constexpr std::string_view kSpaces = " \t\n\v\f\r";

/// What becomes of line feeds and tabs, which are harmless but break columns.
enum class Layout { Keep, Escape };

/// Spells out control characters and bytes that are not UTF-8, as in `\x1b`, so that no terminal
/// acts on them.
std::string escape_controls(std::string_view text, Layout layout);

/// Appends `text` in quotes. Every control character is escaped, so it is safe on a terminal too.
void append_json_string(std::string& out, std::string_view text);

/// The columns that `text` takes on a terminal.
std::size_t display_width(std::string_view text);

/// The offset of the character that holds the byte at `offset`.
std::size_t character_start(std::string_view text, std::size_t offset);

/// Such as "1,000,000".
std::string with_commas(std::uint64_t number);

}  // namespace ostraca::shell
