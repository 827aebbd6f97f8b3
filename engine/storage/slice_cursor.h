#pragma once

#include "storage/slice.h"

namespace ostraca::storage {

/// Walks one slice in one direction, merging its layers.
class SliceCursor {
 public:
  /// With `detach`, the cursor copies its runs out of the cache.
  SliceCursor(const Slice& slice, bool backward, bool detach = false);

  const Slice& slice() const { return slice_; }

  /// Moves to the first entry from `key` on or, going backward, to the last entry below it.
  void seek(std::string_view key) {
    key = slice_.within(key);
    seek(key, slice_.partition.tree.seek(key));
  }
  void rewind() { seek(start()); }

  // For callers that search many trees at once.
  std::string_view start() const { return backward_ ? slice_.high : slice_.low; }
  /// `key` is within the slice, and `spot` is its place in the tree.
  void seek(std::string_view key, Spot spot) {
    seek_layers(key, std::move(spot));
    settle();
  }

  bool valid() const { return valid_; }
  /// Valid until the cursor moves.
  const EntryView& entry() const { return entry_; }

  void advance() {
    // Nearly every step of a long scan stays within a run that no buffer touches.
    if (plain_steps_ > 0) {
      --plain_steps_;
      spot_.position += backward_ ? -1 : 1;
      entry_ = spot_.run->entry(spot_.position);
      ++slice_.partition.work->entries_read;
      if (lookahead_ != nullptr) {  // The next run is loaded in step with this one.
        prefetch_lines(lookahead_, 2 * kCacheLineBytes);
        lookahead_ += entry_.key.size() + entry_.value.size() + kBytesBesideEntry;
      }
    } else {
      step_layers();
      settle();
    }
  }

  /// Passes at once up to `most` of the entries that come next, and returns them packed in key
  /// order. They may be none. It takes their number off `most`.
  std::string_view pass_stretch(std::uint64_t& most);

 private:
  static constexpr std::size_t kBytesBesideEntry = 12;

  void seek_layers(std::string_view key, Spot spot);
  void seek_layers(std::string_view key) { seek_layers(key, slice_.partition.tree.seek(key)); }
  void step_layers();
  void settle();
  bool pick_nearest();
  void enter(Spot spot);
  void count_plain_steps();
  void leap_over_erased();

  Slice slice_;
  EntryView entry_;
  std::size_t plain_steps_ = 0;
  Spot spot_;  ///< Its position wraps around when it falls off the front.
  const char* lookahead_ = nullptr;
  std::uint32_t steps_ = 0;
  bool backward_;
  bool detach_;
  bool valid_ = false;
  bool erased_ = false;
  std::array<bool, 3> at_entry_{};  ///< Which of the buffers and the tree stand at the current key.
  std::array<BufferCursor, 2> buffers_;
};

}  // namespace ostraca::storage
