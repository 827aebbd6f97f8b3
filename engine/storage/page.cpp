#include "storage/page.h"

#include <algorithm>
#include <new>

namespace ostraca::storage {

// Slots that `prefetch` loads whole need no guide.
std::size_t Page::Shape::guide_words() const {
  if (kind == PageKind::Directory) {
    return 2 * kGuideWords;
  }
  return sizeof(Page) + count * sizeof(std::uint64_t) > kPrefetchedBytes ? kGuideWords : 0;
}

std::size_t Page::Shape::words() const {
  return guide_words() + (kind == PageKind::Directory ? 3 : 1) * count;
}

std::size_t Page::Shape::footprint() const {
  const std::size_t bytes = sizeof(Page) + words() * sizeof(std::uint64_t) + packed_bytes;
  return (bytes + alignof(Page) - 1) & ~(alignof(Page) - 1);
}

Page::Page(PageId id, const Shape& shape)
    : id_(id),
      packed_bytes_(static_cast<std::uint32_t>(shape.packed_bytes)),
      words_(static_cast<std::uint32_t>(shape.words())),
      count_(static_cast<std::uint16_t>(shape.count)),
      guide_words_(static_cast<std::uint8_t>(shape.guide_words())),
      kind_(shape.kind) {}

void Page::index() {
  auto* slot = const_cast<std::uint64_t*>(slots());
  const char* const first = packed().data();
  const char* const end = first + packed_bytes_;
  const char* at = first;
  for (std::size_t i = 0; i < count_; ++i) {
    if (at >= end || static_cast<std::size_t>(at - first) > kMaxOffset) {
      fail_malformed();
    }
    slot[i] = at - first;
    at = unpack_entry(at).end();
  }
  if (at != end || count_ == 0) {
    fail_malformed();
  }
  const std::string_view lowest = entry(0).key;
  const std::string_view highest = entry(count_ - 1).key;
  shared_prefix_ = static_cast<std::uint16_t>(
      std::mismatch(lowest.begin(), lowest.end(), highest.begin(), highest.end()).first -
      lowest.begin());
  prefix_head_ = head_of(lowest.substr(0, shared_prefix_));
  for (std::size_t i = 0; i < count_; ++i) {
    const std::string_view key = entry(i).key;
    slot[i] |= head_of({key.data() + shared_prefix_, key.size() - shared_prefix_}) & ~kMaxOffset;
  }
  auto* samples = const_cast<std::uint64_t*>(guide());
  if (guide_words_ > 0) {
    fill_guide(samples, slot);
  }
  if (kind_ == PageKind::Directory) {
    for (std::size_t i = 0; i < count_; ++i) {
      slot[count_ + i] = load<std::uint64_t>(entry(i).value.data());
      link(i).store(0, std::memory_order_relaxed);
    }
    fill_guide(samples + kGuideWords, slot + count_);
  }
}

// Each sample is the last word of its sixteenth.
void Page::fill_guide(std::uint64_t* samples, const std::uint64_t* words) const {
  for (std::size_t i = 0; i < kGuideWords; ++i) {
    const std::size_t end = (i + 1) * count_ / kGuideWords;
    samples[i] = end > 0 ? words[end - 1] : 0;
  }
}

Page::Search Page::follow_guide(const std::uint64_t* samples, std::uint64_t bound) const {
  const std::size_t passed = count_below(samples, kGuideWords, bound);
  return {bound, static_cast<std::uint32_t>(passed * count_ / kGuideWords),
          static_cast<std::uint32_t>(std::min(passed + 1, kGuideWords) * count_ / kGuideWords)};
}

Page* Page::copy_to(char* memory) const {
  auto* copy = new (memory) Page(id_, shape());
  copy->shared_prefix_ = shared_prefix_;
  copy->prefix_head_ = prefix_head_;
  const std::size_t links = kind_ == PageKind::Directory ? count_ : 0;
  std::memcpy(memory + sizeof(Page), guide(), (words_ - links) * sizeof(std::uint64_t));
  for (std::size_t i = 0; i < links; ++i) {
    copy->link(i).store(link(i).load(std::memory_order_acquire), std::memory_order_relaxed);
  }
  std::memcpy(copy->packed_space(), packed().data(), packed_bytes_);
  return copy;
}

std::string_view Page::packed(std::size_t from, std::size_t to) const {
  return from < to ? std::string_view(start_of(from), entry(to - 1).end()) : std::string_view();
}

Page::Search Page::narrow(const Needle& needle) const {
  std::uint64_t head = 0;
  int order = 0;
  if (shared_prefix_ < 8 && needle.key.size() >= shared_prefix_) [[likely]] {
    const unsigned bits = 8 * shared_prefix_;
    const std::uint64_t prefix = needle.head & ~(UINT64_MAX >> bits);
    order = static_cast<int>(prefix > prefix_head_) - static_cast<int>(prefix < prefix_head_);
    head = needle.head << bits | needle.second_head >> (63 - bits) >> 1;
  } else {
    const std::string_view prefix = needle.key.substr(0, shared_prefix_);
    order = compare_bytes(prefix, unpack_entry(packed().data()).key.substr(0, shared_prefix_));
    head = head_of(needle.key.substr(prefix.size()));
  }
  if (order != 0) {
    const std::uint32_t end = order < 0 ? 0 : count_;
    return {kNoHead, end, end};
  }
  head &= ~kMaxOffset;
  if (guide_words_ == 0) {
    return {head, 0, count_};
  }
  const Search search = follow_guide(guide(), head);
  constexpr std::size_t kSixteenthBytes = 3 * kCacheLineBytes;
  prefetch_lines(slots() + search.low, kSixteenthBytes);
  if (kind_ == PageKind::Directory) {
    prefetch_lines(slots() + 2 * count_ + search.low, kSixteenthBytes);
  }
  return search;
}

void Page::prefetch_entry(Search& search) const {
  search.low += static_cast<std::uint32_t>(
      count_below(slots() + search.low, search.high - search.low, search.head));
  search.high = search.low;
  prefetch_lines(start_of(std::min<std::size_t>(search.low, count_ - 1)), 3 * kCacheLineBytes);
}

std::size_t Page::finish(const Search& search, std::string_view key, bool passes_equal) const {
  const std::size_t low =
      search.low + count_below(slots() + search.low, search.high - search.low, search.head);
  const bool ties = low < count_ && (slots()[low] & ~kMaxOffset) == search.head;
  return ties ? search_ties(low, key, passes_equal) : low;
}

// The key has the head of the slot at `low`, and of no earlier one.
std::size_t Page::search_ties(std::size_t low, std::string_view key, bool passes_equal) const {
  const std::uint64_t last_tie = slots()[low] | kMaxOffset;
  std::size_t high = low + 1;
  if (high < count_ && slots()[high] <= last_tie) {
    high = last_tie == UINT64_MAX ? count_
                                  : low + count_below(slots() + low, count_ - low, last_tie + 1);
  }
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    if (compare_bytes(entry(middle).key, key) < static_cast<int>(passes_equal)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::size_t Page::child_at(std::uint64_t position) const {
  const Search search = follow_guide(guide() + kGuideWords, position + 1);
  const std::uint64_t* counts = slots() + count_;
  prefetch_lines(counts + search.low, 3 * kCacheLineBytes);
  prefetch_lines(counts + count_ + search.low, 3 * kCacheLineBytes);
  return search.low + count_below(counts + search.low, search.high - search.low, search.head) - 1;
}

void PagePin::detach() {
  void* memory = ::operator new (page_->footprint(), std::align_val_t{alignof(Page)});
  Page* copy = page_->copy_to(static_cast<char*>(memory));
  copy->detached_ = true;
  *this = PagePin(copy);
}

}  // namespace ostraca::storage
