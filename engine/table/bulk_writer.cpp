#include "table/bulk_writer.h"

#include "table/maintainer.h"

namespace ostraca::table {
namespace {

// Deltas are resolved while they are still in the processor's cache.
constexpr std::size_t kRowsPerSettlement = 1 << 16;
// The values of all unique indexes, which may be on any shard. Each partition has a lane after it.
constexpr std::size_t kClaimsLane = 0;

}  // namespace

class BulkWriter::CheckedStream final : public storage::ChangeStream {
 public:
  CheckedStream(const BulkWriter& owner, std::unique_ptr<storage::SortedEntries> entries,
                bool holds_primary_keys)
      : owner_(owner), entries_(std::move(entries)), holds_primary_keys_(holds_primary_keys) {}

  bool next(Item& item) override {
    storage::EntryView entry;
    // An index repeats a key only when the table does, and that is the error to report.
    do {
      if (!entries_->next(entry)) {
        return false;
      }
      if (entry.key == last_key_ && holds_primary_keys_) {
        owner_.fail_duplicate_key(nullptr, entry.key);
      }
    } while (entry.key == last_key_);
    last_key_ = entry.key;
    item = {entry.key, entry.value, weight_of(ChangeKind::Insert)};
    return true;
  }

  bool is_bulk() const override { return owner_.sorter_.has_spilled(); }

 private:
  const BulkWriter& owner_;
  const std::unique_ptr<storage::SortedEntries> entries_;
  const bool holds_primary_keys_;
  std::string last_key_;
};

BulkWriter::BulkWriter(txn::Transaction& transaction, const Catalog& catalog, const Table& table)
    : transaction_(transaction),
      catalog_(catalog),
      table_(table),
      shards_(transaction.store().shard_count()),
      sorter_(transaction.store().spill_space(), 2 * transaction.store().budget().work_share()) {
  transaction.take_gate();
  for (const Index& index : table.indexes) {
    structures_.push_back(index.id);
  }
  structures_.insert(structures_.end(), {table.id, table.forwards, table.numbers});
  for (std::size_t shard = 0; shard < shards_; ++shard) {
    was_empty_ &= transaction.writer().source(table.id).estimate(static_cast<ShardId>(shard)) == 0;
  }
}

std::size_t BulkWriter::lane_of(PartitionId partition) const {
  const std::size_t structure =
      std::ranges::find(structures_, partition.structure) - structures_.begin();
  return kClaimsLane + 1 + structure * shards_ + raw(partition.shard);
}

void BulkWriter::write(PartitionId partition, txn::ChangeKind /*kind*/, std::string_view key,
                       std::string_view value) {
  sorter_.add(key, value, lane_of(partition));
  for (const Index& index : table_.indexes) {
    if (index.unique && index.id == partition.structure) {
      claim_unique(index, key);
    }
  }
}

void BulkWriter::claim_unique(const Index& index, std::string_view key) {
  claim_.clear();
  append_key(claim_, raw(index.id));
  for (const Field& field : index.columns) {
    const std::string_view bytes = take_key_bytes(key, field.descending);
    if (is_null_field(bytes, field.descending)) {
      return;
    }
    claim_.append(bytes);
  }
  sorter_.add(claim_, {}, kClaimsLane);
}

void BulkWriter::end_row() {
  if (++rows_ % kRowsPerSettlement == 0) {
    transaction_.settle();
  }
  transaction_.spill_if_full();
}

void BulkWriter::finish() {
  if (rows_ == 0) {
    return;
  }
  check_unique_claims();
  storage::ChangeSet changes;
  for (const StructureId structure : structures_) {
    for (std::size_t shard = 0; shard < shards_; ++shard) {
      if (const PartitionId partition{structure, static_cast<ShardId>(shard)};
          sorter_.has_entries(lane_of(partition))) {
        changes.partitions.push_back(partition);
      }
    }
  }
  changes.open = [this](PartitionId partition) {
    const bool holds_primary_keys =
        partition.structure == table_.id || partition.structure == table_.forwards;
    return std::make_unique<CheckedStream>(*this, sorter_.read(lane_of(partition)),
                                           holds_primary_keys);
  };
  transaction_.write_sorted(changes);
  check_forwarded_keys();
}

void BulkWriter::check_unique_claims() {
  const auto claims = sorter_.read(kClaimsLane);
  claim_.clear();
  for (storage::EntryView entry; claims->next(entry); claim_ = entry.key) {
    if (entry.key == claim_) {
      const auto id =
          static_cast<StructureId>(decode_integer_key(take_key_bytes(entry.key, false)));
      fail_duplicate_key(catalog_.find_index(id).index, entry.key);
    }
  }
}

// What is left to find is one row at its key's home and another that is forwarded from there.
void BulkWriter::check_forwarded_keys() {
  const txn::Source rows = source(table_.id);
  for (std::size_t shard = 0; shard < shards_; ++shard) {
    const auto home = static_cast<ShardId>(shard);
    const auto forwards = sorter_.read(lane_of({table_.forwards, home}));
    txn::Found found;
    for (storage::EntryView entry; forwards->next(entry);) {
      if (catalog_.slots[load<Slot>(entry.value.data())] != home &&
          rows.get(home, entry.key, found)) {
        fail_duplicate_key(nullptr, entry.key);
      }
    }
  }
}

void BulkWriter::fail_duplicate_key(const Index* index, std::string_view key) const {
  std::vector<ValueView> row(table_.columns.size());
  Arena text;
  decode_key(key, index != nullptr ? index->columns : table_.key_fields(), row.data(), text);
  fail_duplicate(table_, index, row.data());
}

}  // namespace ostraca::table
