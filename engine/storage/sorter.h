#pragma once

#include <array>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "storage/change.h"
#include "storage/memory_budget.h"
#include "storage/packed_entries.h"
#include "storage/system.h"

namespace ostraca::storage {

/// Where work that outgrows its share of memory goes.
struct SpillSpace {
  System& system;
  MemoryBudget& budget;
  std::string folder;
};

/// Entries in ascending key order.
class SortedEntries {
 public:
  virtual ~SortedEntries() = default;

  /// False at the end. The entry is valid until the next call.
  virtual bool next(EntryView& entry) = 0;
};

/// Sorts entries by key within a limit of memory, spilling sorted runs to a scratch file. Another
/// thread spills one half of the memory while the caller fills the other.
///
/// Lanes are separate sorts that share the limit and the file. Equal keys come out in any order.
class Sorter {
 public:
  Sorter(SpillSpace space, std::size_t limit_bytes)
      : space_(std::move(space)), limit_bytes_(limit_bytes), charge_(space_.budget) {}

  void add(std::string_view key, std::string_view value, std::size_t lane = 0);

  bool has_spilled() const { return spill_.valid(); }
  bool has_entries(std::size_t lane) const {
    return lane < used_lanes_.size() && used_lanes_[lane];
  }

  /// Once for each lane, after the last `add`. Different threads may read different lanes.
  std::unique_ptr<SortedEntries> read(std::size_t lane = 0);

 private:
  struct Item {
    std::uint64_t head;
    std::uint64_t second_head;
    const Change* entry;

    /// One wide number compares without a branch.
    auto heads() const { return __uint128_t{head} << 64 | second_head; }
  };
  struct SpilledRun {
    std::uint64_t begin;
    std::uint64_t end;
    unsigned merges;  ///< How often its entries have been merged already.
  };
  struct Batch {
    Arena arena;
    std::vector<std::vector<Item>> lanes;
    std::size_t item_bytes = 0;

    std::size_t bytes() const { return arena.bytes_used() + item_bytes; }
  };
  class ItemReader;
  class RunReader;
  class Merger;

  static void sort(std::vector<Item>& items);
  void begin_spill();
  void spill(Batch& batch);
  SpilledRun write_run(SortedEntries& entries, unsigned merges);
  void merge_surplus_runs(std::vector<SpilledRun>& runs);

  SpillSpace space_;
  std::size_t limit_bytes_;
  Charge charge_;
  std::vector<bool> used_lanes_;
  std::array<Batch, 2> batches_;
  Batch* filling_ = batches_.data();
  std::size_t other_batch_bytes_ = 0;

  // These belong to the spill while it runs.
  std::vector<std::vector<SpilledRun>> runs_;  ///< By lane.
  std::unique_ptr<File> file_;
  std::uint64_t file_bytes_ = 0;
  std::shared_future<void> spill_;  ///< Last, since destroying it waits for the spill.
};

}  // namespace ostraca::storage
