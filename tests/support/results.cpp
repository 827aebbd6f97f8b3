#include "support/results.h"

namespace ostraca::test {

std::string line_of(const Row& row) {
  std::string line;
  for (std::size_t column = 0; column < row.size(); ++column) {
    line += column == 0 ? "" : "|";
    line += row[column].to_string();
  }
  return line;
}

Lines lines_of(Result& result) {
  Lines lines;
  for (const Row& row : result) {
    lines.push_back(line_of(row));
  }
  return lines;
}

std::string text_of(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += line + "\n";
  }
  return text;
}

std::int64_t count_rows(const Session& session, std::string_view table) {
  return session.query("SELECT COUNT(*) FROM " + quote_name(table)).scalar<std::int64_t>();
}

bool plan_names(const Session& session, std::string_view sql, std::string_view name) {
  const Lines plan = lines_of(session.query("EXPLAIN " + std::string(sql)));
  return text_of(plan).find(name) != std::string::npos;
}

}  // namespace ostraca::test
