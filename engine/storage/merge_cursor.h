#pragma once

#include <span>
#include <vector>

#include "storage/slice_cursor.h"
#include "storage/tournament.h"

namespace ostraca::storage {

/// Streams the entries of many slices in one order. Opening it again reuses its memory.
class MergeCursor {
 public:
  /// Starts after the first `offset` entries, which costs logarithmic work. The slices' bounds are
  /// borrowed until the cursor closes.
  void open(std::span<const Slice> slices, bool backward, std::uint64_t offset = 0);
  void close() {
    cursors_.clear();
    current_ = nullptr;
  }

  bool valid() const { return current_ != nullptr; }
  /// Valid until the cursor moves.
  const EntryView& entry() const { return current_->entry(); }
  ShardId shard() const { return current_->slice().partition.tree.shard(); }

  void advance() {
    current_->advance();
    if (cursors_.size() > 1) {
      enter(order_.winner());
      order_.replay();
      pick();
    } else if (!current_->valid()) {
      current_ = nullptr;
    }
  }

  /// As `SliceCursor::pass_stretch`. A merge of several slices has no stretches.
  std::string_view pass_stretch(std::uint64_t& most) {
    return cursors_.size() == 1 ? current_->pass_stretch(most) : std::string_view();
  }

 private:
  void enter(std::size_t source) {
    const SliceCursor& cursor = cursors_[source];
    if (cursor.valid()) {
      cursor.entry().prefetch_value();
      order_.set(source, cursor.entry().key.substr(cursor.slice().prefix));
    } else {
      order_.exhaust(source);
    }
  }
  void pick() { current_ = order_.finished() ? nullptr : &cursors_[order_.winner()]; }

  std::vector<SliceCursor> cursors_;
  Tournament order_;
  SliceCursor* current_ = nullptr;
};

}  // namespace ostraca::storage
