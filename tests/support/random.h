#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

namespace ostraca::test {

/// Seeded choices. It avoids the standard distributions, which differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t next() { return engine_(); }

  template <class Integer>
  Integer below(Integer bound) {
    return static_cast<Integer>(next() % static_cast<std::uint64_t>(bound));
  }

  /// Both bounds are possible.
  int between(int low, int high) { return low + below(high - low + 1); }
  bool percent(int chance) { return below(100) < chance; }

  template <class Range>
  auto& pick(Range& choices) {
    return *std::next(std::begin(choices), below(std::size(choices)));
  }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return pick(choices);
  }

  /// Up to `count` of the items, in random order.
  template <class T>
  std::vector<T> sample(std::vector<T> items, std::size_t count) {
    count = std::min(count, items.size());
    for (std::size_t taken = 0; taken < count; ++taken) {
      std::swap(items[taken], items[taken + below(items.size() - taken)]);
    }
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(count), items.end());
    return items;
  }

  template <class T>
  std::vector<T> shuffled(const std::vector<T>& items) {
    return sample(items, items.size());
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace ostraca::test
