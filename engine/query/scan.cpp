#include "query/scan.h"

namespace ostraca::query {
namespace {

std::vector<Field> value_fields_of(const Extent& extent) {
  return extent.index() != nullptr ? extent.table().value_fields(*extent.index())
                                   : extent.table().value_fields();
}

}  // namespace

Scan::Scan(Context& context, Extent extent, const ScanOrder& order, const ColumnSet& wanted,
           const Conditions& on_bitmaps)
    : Operator(context),
      extent_(std::move(extent)),
      order_(order),
      decoder_(extent_.key_fields(), value_fields_of(extent_), wanted),
      locator_(extent_.catalog(), extent_.table()),
      primary_key_fields_(positions_of(extent_.table().key, extent_.key_fields())),
      row_(wanted.size()) {
  if (!on_bitmaps.empty()) {
    sieve_.emplace(context, extent_.catalog(), extent_.table(), on_bitmaps);
  }
}

std::optional<std::uint64_t> Scan::estimate() {
  return !sieve_ || sieve_->filter().is_usable() ? std::optional(extent_.estimate(context_))
                                                 : std::nullopt;
}

void Scan::close() {
  cursor_.close();
  if (sieve_) {
    sieve_->close();
  }
}

void Scan::open(const Window& window) {
  cursor_.close();
  offset_ = window.offset;
  if (sieve_) {
    sieve_->open();
    sieved_offset_ = std::exchange(offset_, 0);
  }
  remaining_ = UINT64_MAX;
  if (context_.portions > 1) {
    const std::uint64_t total = extent_.estimate(context_);
    offset_ = total * context_.portion / context_.portions;
    remaining_ = total * (context_.portion + 1) / context_.portions - offset_;
  }
  ranges_ = extent_.resolve(context_);
  next_shard_ = 0;
  backward_ = window.backward != order_.inverted;
  if (window.start != nullptr) {
    start_at(*window.start, order_.inverted);
  }
}

std::size_t Scan::prefix_bytes(const KeyRange& range) const {
  std::string_view rest = range.low;
  for (std::size_t i = 0; i < order_.first_field; ++i) {
    take_key_bytes(rest, extent_.key_fields()[i].descending);
  }
  return range.low.size() - rest.size();
}

void Scan::start_at(const Cut& cut, bool inverted) {
  for (KeyRange& range : ranges_) {
    bound_.assign(range.low, 0, prefix_bytes(range));
    cut.append_boundary(bound_, inverted);
    if (backward_ ? bound_ < range.high : bound_ > range.low) {
      (backward_ ? range.high : range.low) = bound_;
    }
  }
}

// Takes the next slices that must be merged with each other.
void Scan::gather_slices() {
  const txn::Source source = context_.reader.source(extent_.structure());
  slices_.clear();
  do {
    const KeyRange& range = backward_ ? ranges_.back() : ranges_.front();
    std::span<const ShardId> shards =
        range.empty() ? std::span<const ShardId>() : extent_.shards_of(range);
    bool finishes_range = true;
    if (order_.merge == ScanOrder::Merge::None && !shards.empty()) {
      finishes_range = next_shard_ + 1 == shards.size();
      shards = shards.subspan(next_shard_, 1);
      next_shard_ = finishes_range ? 0 : next_shard_ + 1;
    }
    const std::size_t prefix = order_.merge == ScanOrder::Merge::All ? prefix_bytes(range) : 0;
    for (const ShardId shard : shards) {
      const txn::Slice slice = source.slice(shard, range.low, range.high, prefix);
      if (!slice.partition.is_blank()) {
        slices_.push_back(slice);
      }
    }
    if (finishes_range) {
      ranges_ = ranges_.subspan(backward_ ? 0 : 1, ranges_.size() - 1);
    }
  } while (order_.merge == ScanOrder::Merge::All && !ranges_.empty());
}

bool Scan::open_next_group() {
  while (!ranges_.empty()) {
    context_.monitor->check();
    gather_slices();
    if (sieved_offset_ > 0) {
      offset_ = sieve_->leap(slices_, backward_, sieved_offset_);
    }
    if (offset_ > 0 && !ranges_.empty()) {
      if (const std::uint64_t entries = storage::count_all(slices_); entries <= offset_) {
        offset_ -= entries;
        continue;
      }
    }
    cursor_.open(slices_, backward_, std::exchange(offset_, 0));
    if (cursor_.valid()) {
      return true;
    }
  }
  return false;
}

const ValueView* Scan::next() {
  if (!step()) {
    return nullptr;
  }
  text_.reset();
  decoder_.decode(cursor_.entry(), row_.data(), text_);
  return row_.data();
}

std::uint64_t Scan::count() {
  if (!sieve_) {
    return Operator::count();
  }
  std::uint64_t rows = 0;
  while (step_to_next_entry()) {
    rows += sieve_->count_stretch(cursor_, remaining_);
  }
  return rows;
}

ShardId Scan::locate(std::string& key) {
  pick_fields(cursor_.entry().key, extent_.key_fields(), primary_key_fields_, key);
  const bool is_local = extent_.index()->kind == catalog::IndexKind::Local;
  return is_local ? cursor_.shard() : locator_.shard_of(key, row_[extent_.table().slot_column]);
}

std::string Scan::describe() {
  const std::string_view manner = order_.merge == ScanOrder::Merge::None ? ""
                                  : order_.inverted                      ? ", merged in reverse"
                                                                         : ", merged";
  return fmt::format("Scan {}{}{}", extent_.describe(context_), manner,
                     sieve_ ? ", tested against " + sieve_->filter().describe() : "");
}

}  // namespace ostraca::query
