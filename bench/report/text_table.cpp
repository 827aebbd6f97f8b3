#include "report/text_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace ostraca::bench {
namespace {

std::size_t characters_in(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::vector<Cells> padded(std::vector<Cells> rows) {
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const Cells& row : rows) {
      width = std::max(width, characters_in(row[column]));
    }
    for (Cells& row : rows) {
      row[column].append(width - characters_in(row[column]), ' ');
    }
  }
  return rows;
}

}  // namespace

std::string markdown_table(const std::vector<Cells>& rows) {
  std::vector<Cells> lines = padded(rows);
  Cells rule;
  for (const std::string& title : lines.front()) {
    rule.emplace_back(characters_in(title), '-');
  }
  lines.insert(lines.begin() + 1, rule);
  std::string text;
  for (const Cells& line : lines) {
    text += fmt::format("| {} |\n", fmt::join(line, " | "));
  }
  return text;
}

std::string plain_table(const std::vector<Cells>& rows) {
  std::string text;
  for (const Cells& line : padded(rows)) {
    text += fmt::to_string(fmt::join(line, "  "));
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace ostraca::bench
