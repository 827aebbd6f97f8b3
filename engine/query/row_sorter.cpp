#include "query/row_sorter.h"

#include "types/record.h"

namespace ostraca::query {
namespace {

// The heap is outside the budget's account, so it stays small.
constexpr std::size_t kLargestHeapBytes = 512 << 10;
constexpr std::size_t kKeptBytes = 8 << 10;

}  // namespace

RowSorter::RowSorter(const Context& context, std::vector<Field> fields)
    : context_(context),
      fields_(std::move(fields)),
      row_(fields_.empty() ? 1 : fields_.back().column + 1) {}

void RowSorter::start(std::uint64_t wanted) {
  clear();
  wanted_ = wanted;
}

void RowSorter::clear() {
  sorted_.reset();
  sorter_.reset();
  if (held_bytes_ > kKeptBytes) {
    items_ = std::vector<Item>();
    std::string().swap(record_);
  }
  added_ = held_ = held_bytes_ = 0;
  read_.reset();
}

void RowSorter::add(std::string_view key, const ValueView* row) {
  ++added_;
  if (sorter_) {
    record_.clear();
    append_record(record_, fields_, row);
    sorter_->add(key, record_);
    return;
  }
  const bool was_full = held_ == wanted_;
  if (was_full) {
    if (compare_bytes(key, items_.front().key) >= 0) {
      return;
    }
    std::ranges::pop_heap(std::span(items_).first(held_), std::less());
    held_bytes_ -= items_[--held_].bytes();
  }
  items_.resize(std::max(items_.size(), held_ + 1));
  Item& item = items_[held_++];
  item.key = key;
  item.record.clear();
  append_record(item.record, fields_, row);
  held_bytes_ += item.bytes();
  if (held_bytes_ > kLargestHeapBytes) {
    move_to_sorter();
  } else if (was_full) {
    std::ranges::push_heap(std::span(items_).first(held_), std::less());
  } else if (held_ == wanted_) {
    std::ranges::make_heap(std::span(items_).first(held_), std::less());
  }
}

void RowSorter::move_to_sorter() {
  sorter_.emplace(context_.store->spill_space(), context_.store->budget().work_share());
  for (const Item& item : std::span(items_).first(held_)) {
    sorter_->add(item.key, item.record);
  }
}

const ValueView* RowSorter::next() {
  if (!read_) {
    read_ = 0;
    if (sorter_) {
      sorted_ = sorter_->read();
    } else {
      std::ranges::sort(std::span(items_).first(held_), std::less());
    }
  }
  context_.monitor->check();
  storage::EntryView entry;
  if (sorted_ ? !sorted_->next(entry) : *read_ == held_) {
    return nullptr;
  }
  decode_record(sorted_ ? entry.value : items_[(*read_)++].record, fields_, row_.data());
  return row_.data();
}

}  // namespace ostraca::query
