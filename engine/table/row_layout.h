#pragma once

#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "storage/packed_entries.h"
#include "txn/reader.h"

namespace ostraca::table {

using catalog::Catalog;
using catalog::CatalogPtr;
using catalog::Index;
using catalog::Table;

/// Which columns of a row someone reads.
using ColumnSet = std::vector<bool>;

/// Fills the wanted columns of a row from an entry of a table or an index.
class EntryDecoder {
 public:
  EntryDecoder() = default;
  EntryDecoder(std::vector<Field> key_fields, std::vector<Field> value_fields,
               const ColumnSet& wanted);
  /// For whole rows.
  explicit EntryDecoder(const Table& table)
      : EntryDecoder(table.key_fields(), table.value_fields(),
                     ColumnSet(table.columns.size(), true)) {}

  /// Text borrows from the entry or from `arena`.
  void decode(const storage::EntryView& entry, ValueView* row, Arena& arena) const;

 private:
  std::vector<Field> key_fields_;
  std::vector<Field> value_fields_;
};

/// Finds a table's rows by primary key, in at most two shards.
///
/// A key has a home slot that the key alone determines. When its row lives elsewhere, the home
/// holds a forwarding entry, which is also what keeps keys unique across shards.
class RowLocator {
 public:
  /// Borrows both.
  RowLocator(const Catalog& catalog, const Table& table);

  Slot home_of(std::string_view key) const;
  /// False when every row is at its key's home.
  bool may_forward() const { return !key_holds_shard_key_; }

  /// The shard of a row whose `Table::slot_column` is `slot`.
  ShardId shard_of(std::string_view key, ValueView slot) const {
    return slots_[slot.is_null() ? home_of(key) : static_cast<Slot>(slot.integer())];
  }

  /// `Sources` is a reader or a writer.
  template <class Sources>
  bool find(Sources& sources, std::string_view key, txn::Found& found) const {
    const ShardId home = slots_[home_of(key)];
    if (sources.source(table_.id).get(home, key, found)) {
      return true;
    }
    if (!may_forward() || !sources.source(table_.forwards).get(home, key, found)) {
      return false;
    }
    const ShardId shard = slots_[load<Slot>(found.value.data())];
    if (!sources.source(table_.id).get(shard, key, found)) {
      fail_dangling("a forwarding entry");
    }
    return true;
  }

  /// For an entry that leads to no row, which must not pass for a row that does not exist.
  [[noreturn]] void fail_dangling(std::string_view pointer) const;

 private:
  const routing::SlotMap& slots_;
  const Table& table_;
  bool key_holds_shard_key_ = true;
  std::vector<std::size_t> shard_key_fields_;  ///< In the key; empty when the whole key is hashed.
};

/// Such as "(user_id, name) = (7, 'Ana')", for messages.
std::string describe_values(const Table& table, std::span<const Field> fields,
                            const ValueView* row);

}  // namespace ostraca::table
