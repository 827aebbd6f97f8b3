#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "storage/commit_record.h"
#include "storage/version.h"

namespace ostraca::storage {

/// Counters that hand out IDs outside any transaction, so that they cause no conflicts. Each commit
/// logs those that have moved, so no committed ID is ever handed out again. Thread-safe.
class Sequences {
 public:
  /// The last value handed out. The reference stays valid.
  std::atomic<std::uint64_t>& of(StructureId id) {
    const std::lock_guard lock(mutex_);
    return counters_[id].value;
  }

  void restore(const SequenceValues& values) {
    const std::lock_guard lock(mutex_);
    for (const auto& [id, value] : values) {
      Counter& counter = counters_[id];
      counter.value = counter.logged = std::max(counter.logged, value);
    }
  }

  /// After a change of schema is undone, since its IDs will be given to other structures.
  void reset_unallotted(const Metadata& metadata) {
    const std::lock_guard lock(mutex_);
    for (auto& [id, counter] : counters_) {
      if (!metadata.is_allotted(id)) {
        counter.value = counter.logged = 0;
      }
    }
  }

  SequenceValues take_moved() {
    const std::lock_guard lock(mutex_);
    SequenceValues moved;
    for (auto& [id, counter] : counters_) {
      if (const std::uint64_t value = counter.value; value != counter.logged) {
        moved[id] = counter.logged = value;
      }
    }
    return moved;
  }

  SequenceValues in_use(const Metadata& metadata) {
    const std::lock_guard lock(mutex_);
    SequenceValues values;
    for (const auto& [id, counter] : counters_) {
      if (metadata.is_allotted(id) && !metadata.is_dropped(id)) {
        values[id] = counter.value;
      }
    }
    return values;
  }

 private:
  struct Counter {
    std::atomic<std::uint64_t> value = 0;
    std::uint64_t logged = 0;
  };

  std::mutex mutex_;
  std::map<StructureId, Counter> counters_;
};

}  // namespace ostraca::storage
