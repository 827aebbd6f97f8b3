#include "storage/merge_cursor.h"

#include <optional>

namespace ostraca::storage {
namespace {

// Stepping over this many entries costs about as much as one more round of searching.
constexpr std::uint64_t kStepsPerSlice = 5;
constexpr std::uint64_t kFewestSteps = 16;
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
  while (cursors_.size() < slices.size()) {
    const std::size_t first = cursors_.size();
    std::forward_list<std::string> keys;
    Seeks seeks;
    for (const Slice& slice : slices.subspan(first, std::min(slices.size() - first, kMostSeeks))) {
      const SliceCursor& cursor =
          cursors_.emplace_back(slice, backward, slices.size() > kMostPinnedRuns);
      seeks.add(slice.partition.tree, start ? slice.key_at(start->suffix, keys) : cursor.start());
    }
    Tree::seek_all(seeks);
    for (std::size_t i = 0; i < seeks.size(); ++i) {
      cursors_[first + i].seek(seeks[i].key, std::move(seeks[i].spot));
      enter(first + i);
    }
  }
  order_.play();
  pick();
  for (; offset > 0 && valid(); --offset) {
    advance();
  }
}

}  // namespace ostraca::storage
