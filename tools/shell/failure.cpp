#include "shell/failure.h"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "ostraca/error.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

constexpr std::size_t kBytesBeforeCaret = 60;
constexpr std::size_t kBytesAfterCaret = 40;

/// Keeps a tab from moving the text away from its caret.
std::string on_one_line(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  return escape_controls(spaced, Layout::Escape);
}

std::string line_before(std::string_view text) {
  const std::string_view line = text.substr(text.rfind('\n') + 1);
  if (line.size() <= kBytesBeforeCaret) {
    return on_one_line(line);
  }
  return "..." + on_one_line(line.substr(character_start(line, line.size() - kBytesBeforeCaret)));
}

std::string line_after(std::string_view text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (line.size() <= kBytesAfterCaret) {
    return on_one_line(line);
  }
  return on_one_line(line.substr(0, character_start(line, kBytesAfterCaret))) + "...";
}

}  // namespace

ExitStatus exit_status_of(const std::exception& error) {
  const auto* engine_error = dynamic_cast<const Error*>(&error);
  if (engine_error == nullptr) {
    return ExitStatus::Failed;
  }
  switch (engine_error->code()) {
    case ErrorCode::Io:
    case ErrorCode::Damaged:
    case ErrorCode::InUse:
    case ErrorCode::NotADatabase:
      return ExitStatus::Storage;
    default:
      return ExitStatus::Failed;
  }
}

std::string point_at(std::string_view sql, std::size_t position) {
  // An error at the end of the text belongs after its last word, not on an empty line.
  position = std::min(position, sql.find_last_not_of(kSpaces) + 1);
  const std::string before = line_before(sql.substr(0, position));
  return fmt::format("  {}{}\n  {}^\n", before, line_after(sql.substr(position)),
                     std::string(display_width(before), ' '));
}

void print_notice(std::string_view text) {
  std::fputs(escape_controls(text, Layout::Keep).c_str(), stderr);
}

}  // namespace ostraca::shell
