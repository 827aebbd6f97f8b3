#pragma once

#include <vector>

#include "storage/sorter.h"
#include "table/row_layout.h"
#include "txn/transaction.h"

namespace ostraca::table {

/// A writer for many new rows of one table. It sorts their entries, within the memory budget, and
/// writes each page of each tree once, all shards in parallel, past the log.
///
/// It holds the writers' gate. Totals go through the transaction as usual.
class BulkWriter final : public txn::Writer {
 public:
  /// Borrows the table.
  BulkWriter(txn::Transaction& transaction, const Catalog& catalog, const Table& table);

  txn::Source source(StructureId id) override { return transaction_.writer().source(id); }
  void write(PartitionId partition, txn::ChangeKind kind, std::string_view key,
             std::string_view value) override;
  void defer(StructureId target, const txn::Resolver& resolver, std::string_view key,
             std::string_view delta) override {
    transaction_.writer().defer(target, resolver, key, delta);
  }
  bool finds_duplicates() const override { return true; }

  /// Call between rows.
  void end_row();

  /// Writes everything into the transaction. Throws if a key occurs twice.
  void finish();

 private:
  class CheckedStream;

  std::size_t lane_of(StructureId structure, ShardId shard);
  void note_unique(StructureId structure, std::string_view key);
  void check_scattered_keys();

  txn::Transaction& transaction_;
  const Table& table_;
  const RowLocator locator_;
  const std::size_t shards_;
  std::vector<StructureId> structures_;
  storage::Sorter sorter_;
  std::size_t rows_ = 0;
};

}  // namespace ostraca::table
