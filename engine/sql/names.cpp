#include "sql/names.h"

#include <numeric>

#include "sql/lexer.h"
#include "sql/system_tables.h"
#include "types/utf8.h"

namespace ostraca::sql {
namespace {

constexpr std::size_t kMostEdits = 2;
constexpr std::size_t kLongestSuggestion = 64;

std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == right[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

void fail_at(std::uint32_t position, ErrorCode code, const std::string& message) {
  throw Error(code, message,
              position == kNoPosition ? std::nullopt : std::optional<std::size_t>(position));
}

void fail_unknown(std::string_view kind, const ast::Name& name,
                  std::span<const std::string> known) {
  std::string suggestion;
  std::size_t fewest = std::min(kMostEdits, name.text.size() / 2) + 1;
  for (const std::string& other : known) {
    if (std::max(other.size(), name.text.size()) > kLongestSuggestion) {
      continue;
    }
    if (const std::size_t edits = edit_distance(utf8::to_lower(name.text), utf8::to_lower(other));
        edits < fewest) {
      fewest = edits;
      suggestion = fmt::format("; did you mean {}?", other);
    }
  }
  fail_at(name.position, ErrorCode::Schema,
          fmt::format("no such {}: {}{}", kind, name.text, suggestion));
}

void refuse_system_table(const Catalog& catalog, const ast::Name& name) {
  if (find_system_table(catalog, name.text)) {
    fail_at(name.position, ErrorCode::Schema,
            fmt::format("{} is a system table, which only SELECT can use", name.text));
  }
}

const Table& require_table(const Catalog& catalog, const ast::Name& name) {
  const Table* table = catalog.find_table(name.text);
  if (table == nullptr) {
    refuse_system_table(catalog, name);
    std::vector<std::string> known(catalog.tables.size());
    std::ranges::transform(catalog.tables, known.begin(), &Table::name);
    fail_unknown("table", name, known);
  }
  if (table->building) {
    fail_at(name.position, ErrorCode::Schema,
            fmt::format("view {} is still being built", table->name));
  }
  return *table;
}

const Table& require_writable_table(const Catalog& catalog, const ast::Name& name) {
  const Table& table = require_table(catalog, name);
  if (table.view) {
    fail_at(name.position, ErrorCode::Schema,
            fmt::format("{} is a view, which changes only with its table", table.name));
  }
  return table;
}

std::uint32_t require_column(const Table& table, const ast::Name& name) {
  if (const std::optional<std::uint32_t> column = table.find_column(name.text)) {
    return *column;
  }
  fail_unknown("column", name, table.visible_names());
}

std::vector<std::uint32_t> require_columns(const Table& table, std::span<const ast::Name> names) {
  std::vector<std::uint32_t> columns;
  for (const ast::Name& name : names) {
    const std::uint32_t column = require_column(table, name);
    if (std::ranges::find(columns, column) != columns.end()) {
      fail_at(name.position, ErrorCode::Schema,
              fmt::format("column {} is listed twice", name.text));
    }
    columns.push_back(column);
  }
  return columns;
}

void append_quoted(std::string& sql, std::string_view name) {
  sql.push_back('"');
  for (std::size_t quote = 0; (quote = name.find('"')) != std::string_view::npos;
       name.remove_prefix(quote + 1)) {
    sql.append(name.substr(0, quote + 1)).push_back('"');
  }
  sql.append(name).push_back('"');
}

std::string spell(std::string_view name) {
  if (const Token token = Lexer(name).next();
      token.kind == TokenKind::Word && token.text == name && token.keyword.is_none()) {
    return std::string(name);
  }
  std::string quoted;
  append_quoted(quoted, name);
  return quoted;
}

}  // namespace ostraca::sql
