#include "storage/slice_cursor.h"

namespace ostraca::storage {
namespace {

constexpr std::size_t kTreeLayer = 2;
constexpr std::size_t kErasedBeforeLeap = 48;
constexpr std::uint32_t kStepsBeforeLookahead = 2;

}  // namespace

SliceCursor::SliceCursor(const Slice& slice, bool backward, bool detach)
    : slice_(slice), backward_(backward), detach_(detach) {}

std::string_view SliceCursor::pass_stretch(std::uint64_t& most) {
  const std::size_t steps = std::min<std::uint64_t>(plain_steps_, most);
  if (steps == 0) {
    return {};
  }
  const std::size_t first = backward_ ? spot_.position - steps : spot_.position + 1;
  spot_.position = backward_ ? first : spot_.position + steps;
  entry_ = spot_.run->entry(spot_.position);
  plain_steps_ -= steps;
  most -= steps;
  slice_.partition.work->entries_read += steps;
  return spot_.run->packed(first, first + steps);
}

void SliceCursor::seek_layers(std::string_view key, Spot spot) {
  plain_steps_ = 0;
  steps_ = 0;
  lookahead_ = nullptr;
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    buffers_[i].seek(slice_.partition.buffers[i], key, backward_);
  }
  enter(std::move(spot));
  spot_.position -= backward_ ? 1 : 0;
}

void SliceCursor::enter(Spot spot) {
  spot_ = std::move(spot);
  if (detach_ && spot_.run) {
    spot_.run.detach();
  }
}

void SliceCursor::step_layers() {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (at_entry_[i]) {
      buffers_[i].advance();
    }
  }
  if (at_entry_[kTreeLayer]) {
    spot_.position += backward_ ? -1 : 1;
  }
}

void SliceCursor::settle() {
  for (std::size_t erased = 0; (valid_ = pick_nearest()); ++erased) {
    ++slice_.partition.work->entries_read;
    if (!erased_) {
      if (at_entry_ == decltype(at_entry_){false, false, true} &&
          ++steps_ > kStepsBeforeLookahead) {
        count_plain_steps();
      }
      return;
    }
    if (erased == kErasedBeforeLeap) {
      leap_over_erased();
    } else {
      step_layers();
    }
  }
}

// Takes the nearest key of any layer as the current one. False when that is outside the slice.
bool SliceCursor::pick_nearest() {
  if (spot_.run && spot_.position >= spot_.run->count()) {
    const Tree& tree = slice_.partition.tree;
    enter(spot_.rank() < tree.entries() ? tree.at(spot_.rank(), backward_ ? -1 : 1, lookahead_)
                                        : Spot());
  }
  at_entry_ = {false, false, static_cast<bool>(spot_.run)};
  erased_ = false;
  bool found = at_entry_[kTreeLayer];
  if (found) {
    entry_ = spot_.run->entry(spot_.position);
  }
  for (std::size_t i = buffers_.size(); i-- > 0;) {
    const Change* change = buffers_[i].change();
    if (change == nullptr) {
      continue;
    }
    const int order = found ? compare_bytes(change->key(), entry_.key) * (backward_ ? -1 : 1) : -1;
    if (order < 0) {
      at_entry_ = {};
    }
    if (order <= 0) {
      found = at_entry_[i] = true;
      entry_ = {change->key(), change->value()};
      erased_ = change->erases();
    }
  }
  return found && (backward_ ? compare_bytes(entry_.key, slice_.low) >= 0
                             : compare_bytes(entry_.key, slice_.high) < 0);
}

// Finds how far the run goes before it meets a buffered change or the end of the slice.
void SliceCursor::count_plain_steps() {
  const Page& run = *spot_.run;
  std::size_t limit = run.lower_bound(backward_ ? slice_.low : slice_.high);
  for (const BufferCursor& buffer : buffers_) {
    if (const Change* change = buffer.change()) {
      limit = backward_ ? std::max(limit, run.upper_bound(change->key()))
                        : std::min(limit, run.lower_bound(change->key()));
    }
  }
  plain_steps_ = backward_ ? spot_.position - limit : limit - spot_.position - 1;
  if (plain_steps_ < kStepsBeforeLookahead) {
    steps_ = 0;  // Changes are dense here, so looking ahead does not pay.
  }
}

// After a mass delete, the counts lead to the next live entry without a walk.
void SliceCursor::leap_over_erased() {
  const std::string erased_key(entry_.key);
  const Slice rest{slice_.partition, backward_ ? slice_.low : erased_key,
                   backward_ ? erased_key : slice_.high};
  const std::uint64_t live = rest.count();
  if (live == 0) {
    seek_layers(backward_ ? slice_.low : slice_.high);
    return;
  }
  const std::uint64_t below = backward_ ? live - 1 : 0;
  std::string key = find_boundary({&rest, 1}, live, below, below, true).suffix;
  seek_layers(backward_ ? key.append(1, '\0') : key);
}

}  // namespace ostraca::storage
