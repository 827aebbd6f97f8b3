#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

namespace ostraca::txn {

/// The highest keys that one transaction has stored by hand in tables that also generate keys. The
/// tables' shared counters learn of them only at the commit, so that a refused row moves none.
class GivenKeys {
 public:
  using Counter = std::atomic<std::uint64_t>;

  void note(Counter& counter, std::int64_t key) {
    if (std::cmp_less_equal(key, counter.load())) {
      return;
    }
    Highest* highest = find(counter);
    if (highest == nullptr) {
      highest = &highest_.emplace_back(Highest{&counter, 0});
    }
    highest->key = std::max(highest->key, static_cast<std::uint64_t>(key));
  }

  /// A key above the counter, and above all that were noted for it.
  std::uint64_t next(Counter& counter) {
    Highest* highest = find(counter);
    return highest != nullptr && highest->key > counter.load() ? ++highest->key : ++counter;
  }

  void raise_counters() const {
    for (const auto& [counter, key] : highest_) {
      std::uint64_t last = counter->load();
      while (last < key && !counter->compare_exchange_weak(last, key)) {
      }
    }
  }

 private:
  struct Highest {
    Counter* counter;
    std::uint64_t key;
  };

  Highest* find(const Counter& counter) {
    const auto found = std::ranges::find(highest_, &counter, &Highest::counter);
    return found == highest_.end() ? nullptr : &*found;
  }

  std::vector<Highest> highest_;
};

}  // namespace ostraca::txn
