#include "catalog/table.h"

#include <algorithm>
#include <numeric>

namespace ostraca::catalog {
namespace {

char lower_ascii(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool has_column(const std::vector<Field>& fields, std::uint32_t column) {
  return std::ranges::find(fields, column, &Field::column) != fields.end();
}

}  // namespace

bool same_name(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower_ascii, lower_ascii);
}

std::uint32_t View::partial_column(std::size_t aggregate) const {
  return aggregates[aggregate].is_sum() ? computed_column(computed.size() + aggregate)
                                        : result_column(aggregate);
}

std::uint32_t Table::add_column(Column column) {
  columns.push_back(std::move(column));
  return static_cast<std::uint32_t>(columns.size() - 1);
}

void Table::add_bookkeeping_columns() {
  number_column = add_column({"(row number)", {Type::BigInt}});
  slot_column = add_column({"(slot)", {Type::BigInt}});
}

std::optional<std::uint32_t> Table::find_column(std::string_view column_name) const {
  const auto found = std::ranges::find_if(
      visible, [&](std::uint32_t column) { return same_name(columns[column].name, column_name); });
  return found == visible.end() ? std::nullopt : std::optional(*found);
}

std::vector<std::string> Table::column_names() const {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  return names;
}

std::vector<std::string> Table::visible_names() const {
  std::vector<std::string> names(visible.size());
  std::ranges::transform(visible, names.begin(),
                         [this](std::uint32_t column) { return columns[column].name; });
  return names;
}

std::vector<DataType> Table::column_types() const {
  std::vector<DataType> types(columns.size());
  std::ranges::transform(columns, types.begin(), &Column::type);
  return types;
}

bool Table::has_hidden_key() const {
  return key.empty() || std::ranges::find(visible, key.front()) == visible.end();
}

std::vector<Field> Table::key_fields() const {
  std::vector<Field> fields(key.size());
  std::ranges::transform(key, fields.begin(),
                         [this](std::uint32_t column) { return field(column); });
  return fields;
}

std::vector<Field> Table::value_fields() const {
  std::vector<Field> fields;
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    if (column != slot_column && std::ranges::find(key, column) == key.end()) {
      fields.push_back(field(column));
    }
  }
  return fields;
}

std::vector<Field> Table::key_fields(const Index& index) const {
  std::vector<Field> fields = index.columns;
  for (const std::uint32_t column : key) {
    if (!has_column(fields, column)) {
      fields.push_back(field(column, index.columns.back().descending));
    }
  }
  return fields;
}

std::vector<Field> Table::value_fields(const Index& index) const {
  const std::vector<Field> in_key = key_fields(index);
  std::vector<Field> fields = {field(number_column)};
  std::vector<std::uint32_t> included = index.include;
  if (view) {
    included.resize(view->computed_column(view->computed.size()));
    std::iota(included.begin(), included.end(), 0);
  }
  for (const std::uint32_t column : included) {
    if (!has_column(in_key, column)) {
      fields.push_back(field(column));
    }
  }
  if (index.kind == IndexKind::Global) {  // A local entry is on its row's shard.
    fields.push_back(field(slot_column));
  }
  return fields;
}

}  // namespace ostraca::catalog
