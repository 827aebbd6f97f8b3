#include "table/row_writer.h"

#include "routing/gene.h"
#include "table/build_position.h"
#include "types/convert.h"
#include "types/fail.h"

namespace ostraca::table {

MaintainerPtr maintain(const CatalogPtr& catalog, const Table& table, StructureId target,
                       storage::Sequences& sequences) {
  const auto index = std::ranges::find(table.indexes, target, &Index::id);
  if (index == table.indexes.end()) {
    return maintain_view(catalog, *catalog->find_table(target), sequences);
  }
  return index->kind == catalog::IndexKind::Bitmap ? maintain_bitmap_index(catalog, table, *index)
                                                   : maintain_ordered_index(catalog, table, *index);
}

RowWriter::RowWriter(CatalogPtr catalog, const Table& table, storage::Sequences& sequences,
                     std::optional<StructureId> left_out)
    : catalog_(std::move(catalog)),
      table_(table),
      locator_(*catalog_, table),
      key_fields_(table.key_fields()),
      last_key_(sequences.of(table.sequence)),
      last_number_(sequences.of(table.numbers)),
      maintainers_{maintain_rows(catalog_, table), maintain_numbers(catalog_, table)} {
  const auto add = [&](const auto& target) {
    if (target.id != left_out) {
      MaintainerPtr maintainer = maintain(catalog_, table, target.id, sequences);
      maintainers_.push_back(target.building
                                 ? maintain_built_part(catalog_, table, target.id, maintainer)
                                 : maintainer);
    }
  };
  std::ranges::for_each(table.indexes, add);
  for (const Table* view : catalog_->views_of(table)) {
    add(*view);
  }
}

void RowWriter::convert(ValueView* row, Buffers& buffers) const {
  buffers.converted.reset();
  for (const std::uint32_t position : table_.visible) {
    const catalog::Column& column = table_.columns[position];
    ValueView& value = row[position];
    if (value.is_null() && column.not_null) {
      fail(ErrorCode::Constraint, "column {}.{} cannot be NULL", table_.name, column.name);
    }
    if (value.type() == column.type.kind && column.type == DataType{value.type()} &&
        value.type() != Type::Double) {
      continue;
    }
    try {
      value = ostraca::convert(value, column.type, buffers.converted);
    } catch (const Error& error) {
      fail(error.code(), "column {}.{}: {}", table_.name, column.name, error.what());
    }
  }
}

std::optional<std::int64_t> RowWriter::insert(ValueView* row, Timestamp now, txn::Writer& writer,
                                              Buffers& buffers) const {
  const bool generate =
      table_.key_source != catalog::KeySource::Given && row[table_.key.front()].is_null();
  if (generate) {
    row[table_.key.front()] = 0;  // The real key depends on the converted shard key.
  }
  convert(row, buffers);
  row[table_.number_column] = {};
  if (!generate) {
    write(nullptr, row, writer, buffers);
    return std::nullopt;
  }
  // A gene ID that was given by hand may stand in the way.
  txn::Found taken;
  do {
    row[table_.key.front()] = generate_key(row, now, writer);
  } while (table_.placement.has_gene() && !writer.finds_duplicates() &&
           locator_.find(writer, describe(row, buffers.key_after).key, taken));
  RowChange change = describe(nullptr, row, buffers);
  change.key_is_free = table_.placement.has_gene() || table_.has_hidden_key();
  install(change, writer, buffers);
  return row[table_.key.front()].integer();
}

std::int64_t RowWriter::generate_key(const ValueView* row, Timestamp now,
                                     txn::Writer& writer) const {
  if (table_.placement.has_gene()) {
    return routing::next_gene_id(last_key_, now, table_.placement.epoch_ms,
                                 table_.placement.slot_of(row));
  }
  const std::uint64_t key = writer.given_keys().next(last_key_);
  if (key > INT64_MAX) {
    fail(ErrorCode::Overflow, "table {} has no higher key left to generate", table_.name);
  }
  return static_cast<std::int64_t>(key);
}

void RowWriter::write(ValueView* before, ValueView* after, txn::Writer& writer,
                      Buffers& buffers) const {
  const RowChange change = describe(before, after, buffers);
  if (before != nullptr) {
    retract(change, writer, buffers);
  }
  install(change, writer, buffers);
}

RowChange RowWriter::describe(ValueView* before, ValueView* after, Buffers& buffers) const {
  if (after != nullptr && table_.numbered && after[table_.number_column].is_null()) {
    after[table_.number_column] = ++last_number_;
  }
  // A view's resolver has just looked its key up.
  return {describe(before, buffers.key_before), describe(after, buffers.key_after),
          table_.view.has_value()};
}

RowImage RowWriter::describe(ValueView* row, std::string& key) const {
  if (row == nullptr) {
    return {};
  }
  key.clear();
  append_key(key, key_fields_, row);
  check_key_size(key, table_.name);
  const Slot home = locator_.home_of(key);
  const Slot slot = locator_.may_forward() ? table_.placement.slot_of(row) : home;
  row[table_.slot_column] = slot == home ? ValueView() : ValueView(raw(slot));
  return {row, key, slot, home};
}

void RowWriter::retract(const RowChange& change, txn::Writer& writer, Buffers& buffers) const {
  for (const MaintainerPtr& maintainer : maintainers_) {
    maintainer->retract(change, writer, buffers.scratch);
  }
}

void RowWriter::install(const RowChange& change, txn::Writer& writer, Buffers& buffers) const {
  for (const MaintainerPtr& maintainer : maintainers_) {
    maintainer->install(change, writer, buffers.scratch);
  }
  if (change.after && table_.key_source == catalog::KeySource::Counter) {
    writer.given_keys().note(last_key_, change.after[table_.key.front()].integer());
  }
}

}  // namespace ostraca::table
