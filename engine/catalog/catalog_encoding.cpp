// The stored form of the catalog. Each `transfer` lives in its record's namespace, where `Archive`
// looks for it.

#include "catalog/catalog.h"
#include "types/archive.h"
#include "types/record.h"

namespace ostraca {

static void transfer(Archive& archive, DataType& type) {
  archive(type.kind, type.precision, type.scale, type.max_chars);
}

static void transfer(Archive& archive, Field& field) {
  archive(field.column, field.type, field.descending);
}

static void transfer(Archive& archive, Value& value) {
  Field field{0, type_of(value)};
  std::string record;
  append_record_field(record, value);
  archive(field.type, record);
  if (archive.reading()) {
    ValueView decoded;
    decode_record(record, {&field, 1}, &decoded);
    value = decoded;
  }
}

static void transfer(Archive& archive, Expr& expr) {
  archive(expr.op, expr.type, expr.index, expr.constant, expr.args);
}

static void transfer(Archive& archive, Aggregate& aggregate) {
  archive(aggregate.kind, aggregate.argument, aggregate.distinct, aggregate.type);
}

namespace routing {

static void transfer(Archive& archive, Placement& placement) {
  archive(placement.method, placement.columns, placement.epoch_ms, placement.period,
          placement.first_slot);
}

}  // namespace routing

namespace catalog {

static void transfer(Archive& archive, Column& column) {
  archive(column.name, column.type, column.not_null, column.default_value, column.default_text);
}

static void transfer(Archive& archive, Index& index) {
  archive(index.name, index.id, index.kind, index.unique, index.building, index.columns,
          index.include, index.placement, index.hashed_by_hand);
}

static void transfer(Archive& archive, View& view) {
  archive(view.source, view.filters, view.groups, view.aggregates, view.computed,
          view.counted_values, view.select_text);
}

static void transfer(Archive& archive, Table& table) {
  archive(table.name, table.id, table.forwards, table.numbers, table.sequence, table.columns,
          table.visible, table.key, table.number_column, table.slot_column, table.key_source,
          table.numbered, table.placement, table.indexes, table.view, table.building);
}

static void transfer(Archive& archive, Catalog& catalog) {
  archive(catalog.slots.shards, catalog.tables, catalog.next_id);
}

std::shared_ptr<const Catalog> Catalog::decode(std::string_view bytes, std::size_t shards) {
  auto catalog = std::make_shared<Catalog>();
  if (bytes.empty()) {
    catalog->slots = routing::SlotMap::spread_over(shards);
  } else {
    Archive::decode(bytes, *catalog);
  }
  return catalog;
}

std::string Catalog::encode() const {
  return Archive::encode(*this);
}

}  // namespace catalog
}  // namespace ostraca
