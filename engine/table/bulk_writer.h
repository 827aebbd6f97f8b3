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
  /// Borrows the catalog and the table.
  BulkWriter(txn::Transaction& transaction, const Catalog& catalog, const Table& table);

  txn::Source source(StructureId id) override { return transaction_.writer().source(id); }
  void write(PartitionId partition, txn::ChangeKind kind, std::string_view key,
             std::string_view value) override;
  void defer(StructureId target, const txn::Resolver& resolver, std::string_view key,
             std::string_view delta) override {
    transaction_.writer().defer(target, resolver, key, delta);
  }
  txn::GivenKeys& given_keys() override { return transaction_.writer().given_keys(); }
  /// It finds those among the new rows, which are all there can be if the table was empty.
  bool finds_duplicates() const override { return was_empty_; }

  /// Call between rows.
  void end_row();

  /// Writes everything into the transaction. Throws if a key occurs twice.
  void finish();

 private:
  class CheckedStream;

  std::size_t lane_of(PartitionId partition) const;
  void claim_unique(const Index& index, std::string_view key);
  void check_unique_claims();
  void check_forwarded_keys();
  [[noreturn]] void fail_duplicate_key(const Index* index, std::string_view key) const;

  txn::Transaction& transaction_;
  const Catalog& catalog_;
  const Table& table_;
  const std::size_t shards_;
  bool was_empty_ = true;
  std::vector<StructureId> structures_;  ///< Those of the indexes first, in their order.
  storage::Sorter sorter_;
  std::size_t rows_ = 0;
  std::string claim_;
};

}  // namespace ostraca::table
