#include "storage/page.h"

#include <algorithm>
#include <new>

namespace ostraca::storage {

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
  for (std::size_t i = 0; i < count_; ++i) {
    slot[i] |= head_of(entry(i).key.substr(shared_prefix_)) & ~kMaxOffset;
  }
}

Page* Page::copy_to(char* memory) const {
  auto* copy = new (memory) Page(id_, count_, packed_bytes_);
  copy->shared_prefix_ = shared_prefix_;
  std::memcpy(memory + sizeof(Page), slots(), footprint() - sizeof(Page));
  return copy;
}

std::string_view Page::packed(std::size_t from, std::size_t to) const {
  return from < to ? std::string_view(start_of(from), entry(to - 1).end()) : std::string_view();
}

std::size_t Page::slots_below(std::uint64_t bound) const {
  const std::uint64_t* base = slots();
  for (std::size_t size = count_; size > 1; size -= size / 2) {
    base += (size / 2) * static_cast<std::size_t>(base[size / 2 - 1] < bound);  // No branch.
  }
  return static_cast<std::size_t>(base - slots()) + (*base < bound ? 1 : 0);
}

std::size_t Page::prefetch_entry_near(std::string_view key) const {
  key.remove_prefix(std::min<std::size_t>(key.size(), shared_prefix_));
  const std::size_t position =
      std::min<std::size_t>(slots_below(head_of(key) & ~kMaxOffset), count_ - 1);
  __builtin_prefetch(start_of(position));
  __builtin_prefetch(start_of(position) + 64);
  return position;
}

// Counts the keys whose comparison with `key` is below `passed_below`.
std::size_t Page::search(std::string_view key, int passed_below) const {
  const std::string_view prefix(unpack_entry(packed().data()).key.data(), shared_prefix_);
  if (const int order = compare_bytes(key.substr(0, shared_prefix_), prefix); order != 0) {
    return order < 0 ? 0 : count_;
  }
  key.remove_prefix(shared_prefix_);
  const std::uint64_t head = head_of(key) & ~kMaxOffset;
  const auto ties = [&](std::size_t position) {
    return position < count_ && (slots()[position] & ~kMaxOffset) == head;
  };
  std::size_t low = slots_below(head);
  if (!ties(low)) {
    return low;
  }
  std::size_t high = low + 1;
  if (ties(high)) {
    high = head == ~kMaxOffset ? count_ : slots_below(head + kMaxOffset + 1);
  }
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    if (compare_bytes(entry(middle).key.substr(shared_prefix_), key) < passed_below) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void PagePin::detach() {
  Page* copy = page_->copy_to(static_cast<char*>(::operator new(page_->footprint())));
  copy->detached_ = true;
  *this = PagePin(copy);
}

}  // namespace ostraca::storage
