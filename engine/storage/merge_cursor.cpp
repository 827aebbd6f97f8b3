#include "storage/merge_cursor.h"

#include <optional>

namespace ostraca::storage {
namespace {

// Stepping over this many entries costs about as much as one more round of searching.
constexpr std::uint64_t kStepsPerSlice = 8;
constexpr std::uint64_t kFewestSteps = 32;
constexpr std::size_t kMostPinnedRuns = 32;

}  // namespace

void MergeCursor::open(std::span<const Slice> slices, bool backward, std::uint64_t offset) {
  close();
  std::optional<Boundary> start;
  if (const std::uint64_t slack = kFewestSteps + kStepsPerSlice * slices.size(); offset > slack) {
    const std::uint64_t total = count_all(slices);
    if (offset >= total) {
      return;
    }
    const std::uint64_t fewest = backward ? total - offset : offset - slack;
    start = find_boundary(slices, total, fewest, fewest + slack);
    offset -= backward ? total - start->entries_below : start->entries_below;
  }

  cursors_.reserve(slices.size());
  order_.reset(slices.size(), backward);
  for (const Slice& slice : slices) {
    SliceCursor& cursor = cursors_.emplace_back(slice, backward, slices.size() > kMostPinnedRuns);
    if (start) {
      cursor.seek(slice.key_at(start->suffix));
    } else {
      cursor.rewind();
    }
    enter(cursors_.size() - 1);
  }
  order_.play();
  pick();
  for (; offset > 0 && valid(); --offset) {
    advance();
  }
}

}  // namespace ostraca::storage
