#pragma once

#include <memory>

#include "storage/slice.h"
#include "txn/read_set.h"
#include "types/key.h"

namespace ostraca::txn {

using storage::Found;
using storage::Slice;
using storage::Work;
using Lookup = storage::Structure::Lookup;

/// One structure in one snapshot. Whatever it reads joins the transaction's read set, if there is
/// one.
class Source {
 public:
  Source(const storage::Version& version, StructureId id, storage::PageStore& pages, Work& work,
         ReadSet* reads)
      : structure_(version, id, pages, work), id_(id), reads_(reads) {}

  bool get(ShardId shard, std::string_view key, Found& found) const {
    if (reads_ != nullptr) {
      reads_->add_key(id_, key);
    }
    return structure_.on(shard).get(key, found);
  }

  void get_all(std::span<Lookup> lookups) const {
    for (std::size_t i = 0; reads_ != nullptr && i < lookups.size(); ++i) {
      reads_->add_key(id_, lookups[i].key);
    }
    structure_.get_all(lookups);
  }

  /// Borrows the bounds.
  Slice slice(ShardId shard, std::string_view low = {}, std::string_view high = kAfterKeys,
              std::size_t prefix = 0) const {
    if (reads_ != nullptr) {
      reads_->add_range(id_, low, high);
    }
    return {structure_.on(shard), low, high, prefix};
  }

  /// The exact count of a range, for choosing a plan. It does not count as a read.
  std::uint64_t estimate(ShardId shard, std::string_view low = {},
                         std::string_view high = kAfterKeys) const {
    return peek(shard, low, high).count();
  }
  /// As `slice`, for estimates.
  Slice peek(ShardId shard, std::string_view low, std::string_view high) const {
    return {structure_.peek(shard), low, high};
  }

 private:
  storage::Structure structure_;
  StructureId id_;
  ReadSet* reads_;
};

/// One snapshot across all shards. It never changes, and never waits for a writer.
class Reader {
 public:
  Reader() = default;
  Reader(storage::VersionPtr version, storage::PageStore& pages, Work& work,
         std::shared_ptr<ReadSet> reads = nullptr)
      : version_(std::move(version)), pages_(&pages), work_(&work), reads_(std::move(reads)) {}

  Source source(StructureId id) const { return {*version_, id, *pages_, *work_, reads_.get()}; }

  /// The same snapshot, for another thread or for reads that need no conflict check.
  Reader untracked(Work& work) const { return {version_, *pages_, work}; }

  const storage::Version& version() const { return *version_; }
  Work& work() const { return *work_; }
  std::size_t shard_count() const { return pages_->shard_count(); }

 private:
  storage::VersionPtr version_;
  storage::PageStore* pages_ = nullptr;
  Work* work_ = nullptr;
  std::shared_ptr<ReadSet> reads_;
};

}  // namespace ostraca::txn
