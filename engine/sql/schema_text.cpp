#include "sql/schema_text.h"

#include <fmt/format.h>

#include "routing/gene.h"

namespace ostraca::sql {
namespace {

std::string list_columns(const Table& table, std::span<const std::uint32_t> columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(),
                         [&](std::uint32_t column) { return spell(table.columns[column].name); });
  return fmt::format("({})", fmt::join(names, ", "));
}

std::string define_column(const Table& table, std::uint32_t position) {
  const catalog::Column& column = table.columns[position];
  std::string text = fmt::format("{} {}", spell(column.name), column.type.to_string());
  if (table.key == std::vector{position}) {
    text += table.key_source == catalog::KeySource::Counter ? " PRIMARY KEY AUTO_INCREMENT"
                                                            : " PRIMARY KEY";
  } else if (column.not_null) {
    text += " NOT NULL";
  }
  return column.default_value ? text + " DEFAULT " + column.default_text : text;
}

std::string define_placement(const Table& table) {
  const routing::Placement& placement = table.placement;
  if (!placement.has_gene()) {
    return placement.columns == table.key
               ? ""
               : " SHARD BY HASH " + list_columns(table, placement.columns);
  }
  std::vector<std::string> options;
  if (placement.method == routing::Method::GeneLowBits) {
    options.emplace_back("gene = 'low_bits'");
  }
  if (placement.epoch_ms != routing::kDefaultEpochMs) {
    options.push_back(fmt::format("epoch_ms = {}", placement.epoch_ms));
  }
  const std::string text = " SHARD BY GENE " + list_columns(table, placement.columns);
  return options.empty() ? text : fmt::format("{} WITH ({})", text, fmt::join(options, ", "));
}

}  // namespace

std::string definition_of(const Table& table) {
  if (table.view) {
    return fmt::format("CREATE MATERIALIZED VIEW {} AS {}", spell(table.name),
                       table.view->select_text);
  }
  std::vector<std::string> parts(table.visible.size());
  std::ranges::transform(table.visible, parts.begin(),
                         [&](std::uint32_t column) { return define_column(table, column); });
  if (table.key.size() > 1) {
    parts.push_back("PRIMARY KEY " + list_columns(table, table.key));
  }
  return fmt::format("CREATE TABLE {} (\n  {}\n){}", spell(table.name), fmt::join(parts, ",\n  "),
                     define_placement(table));
}

std::string definition_of(const Table& table, const Index& index) {
  using catalog::IndexKind;
  const std::string_view kind = index.hashed_by_hand              ? "SHARDING GLOBAL"
                                : index.kind == IndexKind::Global ? "GLOBAL"
                                : index.kind == IndexKind::Local  ? "LOCAL"
                                                                  : "BITMAP";
  std::vector<std::string> columns(index.columns.size());
  std::ranges::transform(index.columns, columns.begin(), [&](const Field& field) {
    return spell(table.columns[field.column].name) + (field.descending ? " DESC" : "");
  });
  std::string text =
      fmt::format("CREATE {}{} INDEX {} ON {} ({})", index.unique ? "UNIQUE " : "", kind,
                  spell(index.name), spell(table.name), fmt::join(columns, ", "));
  if (!index.include.empty()) {
    text += " INCLUDE " + list_columns(table, index.include);
  }
  return index.hashed_by_hand ? text + " USING HASH " + list_columns(table, index.placement.columns)
                              : text;
}

}  // namespace ostraca::sql
