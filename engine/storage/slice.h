#pragma once

#include <span>
#include <string>

#include "storage/partition.h"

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

  /// Logarithmic work, and none for a whole partition.
  std::uint64_t count() const;
  /// The key that has this place in a merge.
  std::string key_at(std::string_view suffix) const {
    return std::string(low.substr(0, prefix)).append(suffix);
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
