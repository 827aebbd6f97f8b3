#include "storage/slice_cursor.h"
#include "table/maintainer.h"
#include "types/record.h"

namespace ostraca::table {
namespace {

class IndexMaintainer final : public Maintainer {
 public:
  IndexMaintainer(CatalogPtr catalog, const Table& table, const Index& index)
      : catalog_(std::move(catalog)),
        table_(table),
        index_(index),
        key_fields_(table.key_fields(index)),
        value_fields_(table.value_fields(index)) {
    const bool on_one_shard =
        std::ranges::all_of(index.placement.columns, [&](std::uint32_t column) {
          return std::ranges::find(index.columns, column, &Field::column) != index.columns.end();
        });
    if (index.unique && !on_one_shard) {
      shards_to_probe_ = raw(std::ranges::max(catalog_->slots.shards)) + 1;
    }
  }

  void retract(const RowChange& change, txn::Writer& writer, Scratch& scratch) const override {
    if (change.before && !stays(change)) {
      writer.write(partition_of(change.before), ChangeKind::Erase,
                   encode_key(change.before, scratch));
    }
  }

  void install(const RowChange& change, txn::Writer& writer, Scratch& scratch) const override {
    const bool in_place = stays(change);
    if (!change.after || (in_place && change.keeps(value_fields_))) {
      return;
    }
    const PartitionId partition = partition_of(change.after);
    if (index_.unique && !in_place && !writer.finds_duplicates()) {
      check_unique(change.after, partition.shard, writer);
    }
    check_key_size(encode_key(change.after, scratch), index_.name);
    scratch.value.clear();
    append_record(scratch.value, value_fields_, change.after.values);
    writer.write(partition, in_place ? ChangeKind::Replace : ChangeKind::Insert, scratch.key,
                 scratch.value);
  }

 private:
  bool is_local() const { return index_.kind == catalog::IndexKind::Local; }

  bool stays(const RowChange& change) const {
    return change.keeps(key_fields_) && (!is_local() || change.before.slot == change.after.slot);
  }

  PartitionId partition_of(const RowImage& row) const {
    return {index_.id,
            catalog_->slots[is_local() ? row.slot : index_.placement.slot_of(row.values)]};
  }

  std::string_view encode_key(const RowImage& row, Scratch& scratch) const {
    scratch.key.clear();
    append_key(scratch.key, key_fields_, row.values);
    return scratch.key;
  }

  void check_unique(const RowImage& row, ShardId own_shard, txn::Writer& writer) const {
    if (std::ranges::any_of(index_.columns,
                            [&](const Field& field) { return row[field.column].is_null(); })) {
      return;
    }
    std::string prefix;
    append_key(prefix, index_.columns, row.values);
    const KeyRange range = KeyRange::with_prefix(prefix);
    const txn::Source entries = writer.source(index_.id);
    for (std::size_t i = 0; i < std::max<std::size_t>(shards_to_probe_, 1); ++i) {
      storage::SliceCursor cursor(
          entries.slice(shards_to_probe_ > 0 ? static_cast<ShardId>(i) : own_shard, range.low,
                        range.high),
          false);
      cursor.rewind();
      if (cursor.valid()) {
        fail_duplicate(table_, &index_, row.values);
      }
    }
  }

  const CatalogPtr catalog_;
  const Table& table_;
  const Index& index_;
  const std::vector<Field> key_fields_;
  const std::vector<Field> value_fields_;
  std::size_t shards_to_probe_ =
      0;  ///< For a unique index whose equal entries could be on any shard.
};

}  // namespace

MaintainerPtr maintain_ordered_index(CatalogPtr catalog, const Table& table, const Index& index) {
  return std::make_shared<IndexMaintainer>(std::move(catalog), table, index);
}

}  // namespace ostraca::table
