#include "sql/row_input.h"

namespace ostraca::sql {

RowInput::RowInput(const CatalogPtr& catalog, const Table& table, std::span<const ast::Name> names,
                   storage::Sequences& sequences)
    : rows_(catalog, table, sequences),
      given_(names.empty() ? table.visible : require_columns(table, names)),
      row_(table.columns.size()) {
  for (std::uint32_t column = 0; column < row_.size(); ++column) {
    if (std::ranges::find(given_, column) == given_.end()) {
      others_.push_back(column);
    }
  }
}

void RowInput::check_width(std::size_t values, std::uint32_t position) const {
  if (values != given_.size()) {
    fail_at(position, ErrorCode::Schema,
            fmt::format("a row for table {} needs {} values, but has {}", table().name,
                        given_.size(), values));
  }
}

std::optional<std::int64_t> RowInput::insert(const ValueView* values, Timestamp now,
                                             txn::Writer& writer) {
  for (const std::uint32_t column : given_) {
    row_[column] = *values++;
  }
  defaults_.reset();
  const ValueView clock = now;
  for (const std::uint32_t column : others_) {
    const std::optional<Expr>& fallback = table().columns[column].default_value;
    row_[column] = fallback ? evaluate(*fallback, {nullptr, &clock, &defaults_}) : ValueView();
  }
  const std::optional<std::int64_t> key = rows_.insert(row_.data(), now, writer, buffers_);
  return table().has_hidden_key() ? std::nullopt : key;
}

}  // namespace ostraca::sql
