#pragma once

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

/// Sorts entries by key within a limit of memory, spilling sorted runs to a scratch file. Lanes are
/// separate sorts that share the limit and the file. Equal keys come out in any order.
class Sorter {
 public:
  Sorter(SpillSpace space, std::size_t limit_bytes)
      : space_(std::move(space)), limit_bytes_(limit_bytes), charge_(space_.budget) {}

  void add(std::string_view key, std::string_view value, std::size_t lane = 0);

  bool has_spilled() const { return file_ != nullptr; }
  std::size_t lane_count() const { return lanes_.size(); }
  bool has_entries(std::size_t lane) const {
    return lane < lanes_.size() && (!lanes_[lane].items.empty() || !lanes_[lane].runs.empty());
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
  struct Lane {
    std::vector<Item> items;
    std::vector<SpilledRun> runs;
  };
  class ItemReader;
  class RunReader;
  class Merger;

  static void sort(std::vector<Item>& items);
  void spill();
  SpilledRun write_run(SortedEntries& entries, unsigned merges);
  void merge_surplus_runs(std::vector<SpilledRun>& runs);

  SpillSpace space_;
  std::size_t limit_bytes_;
  Charge charge_;
  Arena arena_;
  std::size_t item_bytes_ = 0;
  std::vector<Lane> lanes_;
  std::unique_ptr<File> file_;
  std::uint64_t file_bytes_ = 0;
};

}  // namespace ostraca::storage
