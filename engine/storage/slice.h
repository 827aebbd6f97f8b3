#pragma once

#include <forward_list>
#include <span>
#include <string>

#include "storage/partition.h"
#include "types/key.h"

namespace ostraca::storage {

/// The entries of one partition from `low` up to, but without, `high`. It borrows its bounds.
///
/// Slices merge by what follows the `prefix` bytes that all keys of each one share, so that the
/// entries for several values of an index's first column can be read in the order of its second.
struct Slice {
  Partition partition;
  std::string_view low;
  std::string_view high;
  std::size_t prefix = 0;

  bool is_whole() const { return low.empty() && high == kAfterKeys; }
  /// Logarithmic work, and none for a whole partition.
  std::uint64_t count() const;
  std::string_view within(std::string_view key) const { return std::clamp(key, low, high); }
  /// The key within the bounds that has this place in a merge. It may borrow from `storage`.
  std::string_view key_at(std::string_view suffix, std::forward_list<std::string>& storage) const {
    return within(prefix == 0 ? suffix
                              : storage.emplace_front(low.substr(0, prefix)).append(suffix));
  }
};

std::uint64_t count_all(std::span<const Slice> slices);

/// A point in the merged order of some slices.
struct Boundary {
  std::string suffix;
  std::uint64_t entries_below = 0;
};

/// Finds a boundary with between `fewest` and `most` entries below it, in logarithmic work. `total`
/// is the count of all slices, and `fewest` is below it. With `tight`, finds the very key that has
/// `most` entries below it.
Boundary find_boundary(std::span<const Slice> slices, std::uint64_t total, std::uint64_t fewest,
                       std::uint64_t most, bool tight = false);

}  // namespace ostraca::storage
