#include "table/row_layout.h"

#include <boost/container/small_vector.hpp>

#include "routing/gene.h"
#include "types/fail.h"
#include "types/record.h"

namespace ostraca::table {
namespace {

std::vector<Field> only_wanted(std::vector<Field> fields, const ColumnSet& wanted) {
  for (Field& field : fields) {
    field.column = wanted[field.column] ? field.column : kSkipField;
  }
  while (!fields.empty() && fields.back().column == kSkipField) {
    fields.pop_back();
  }
  return fields;
}

}  // namespace

EntryDecoder::EntryDecoder(std::vector<Field> key_fields, std::vector<Field> value_fields,
                           const ColumnSet& wanted)
    : key_fields_(only_wanted(std::move(key_fields), wanted)),
      value_fields_(only_wanted(std::move(value_fields), wanted)) {}

void EntryDecoder::decode(const storage::EntryView& entry, ValueView* row, Arena& arena) const {
  if (!key_fields_.empty()) {
    decode_key(entry.key, key_fields_, row, arena);
  }
  if (!value_fields_.empty()) {
    decode_record(entry.value, value_fields_, row);
  }
}

RowLocator::RowLocator(const Catalog& catalog, const Table& table)
    : slots_(catalog.slots), table_(table) {
  for (const std::uint32_t column : table.placement.columns) {
    shard_key_fields_.push_back(std::ranges::find(table.key, column) - table.key.begin());
    key_holds_shard_key_ &= shard_key_fields_.back() < table.key.size();
  }
  if (!key_holds_shard_key_ || table.placement.columns == table.key) {
    shard_key_fields_.clear();
  }
}

Slot RowLocator::home_of(std::string_view key) const {
  if (table_.placement.has_gene()) {
    return routing::gene_of(decode_integer_key(key));
  }
  if (shard_key_fields_.empty()) {
    return routing::slot_of_key(key);
  }
  boost::container::small_vector<std::string_view, 8> fields;
  while (!key.empty()) {
    fields.push_back(take_key_bytes(key, false));
  }
  std::string shard_key;
  for (const std::size_t field : shard_key_fields_) {
    shard_key.append(fields[field]);
  }
  return routing::slot_of_key(shard_key);
}

void RowLocator::fail_dangling(std::string_view pointer) const {
  fail(ErrorCode::Damaged,
       "{} of {} {} leads to no row; VERIFY names the fault and REINDEX repairs it", pointer,
       table_.kind_name(), table_.name);
}

std::string describe_values(const Table& table, std::span<const Field> fields,
                            const ValueView* row) {
  constexpr std::size_t kLongestValue = 80;
  std::string names;
  std::string values;
  for (const Field& field : fields) {
    const std::string_view comma = names.empty() ? "" : ", ";
    names.append(comma).append(table.columns[field.column].name);
    const ValueView value = row[field.column];
    const bool is_long = value.has_bytes() && value.bytes().size() > kLongestValue;
    values.append(comma).append(is_long ? fmt::format("<{} bytes>", value.bytes().size())
                                        : quote_literal(value));
  }
  return fields.size() == 1 ? fmt::format("{} = {}", names, values)
                            : fmt::format("({}) = ({})", names, values);
}

}  // namespace ostraca::table
