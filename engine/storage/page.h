#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "storage/packed_entries.h"
#include "types/ids.h"

namespace ostraca::storage {

/// Names one immutable page among those of all shards.
enum class PageId : std::uint64_t {};

inline PageId page_id(ShardId shard, std::uint64_t number) {
  return PageId{number << 10 | raw(shard)};
}

/// Sorted entries in memory: this header, one slot for each entry, then the packed entries.
///
/// A slot holds the entry's offset and six bytes of its key, from where the page's keys begin to
/// differ, so a search rarely reads any entry but the one it finds.
class Page {
 public:
  /// Every entry starts before this offset; the last may be of any size.
  static constexpr std::size_t kMaxOffset = 0xFFFF;

  static std::size_t footprint(std::size_t count, std::size_t packed_bytes) {
    return (sizeof(Page) + count * sizeof(std::uint64_t) + packed_bytes + 7) & ~std::size_t{7};
  }

  /// At the start of `footprint` bytes. The creator fills `packed_space`, then calls `index`.
  Page(PageId id, std::size_t count, std::size_t packed_bytes)
      : id_(id),
        packed_bytes_(static_cast<std::uint32_t>(packed_bytes)),
        count_(static_cast<std::uint16_t>(count)) {}
  char* packed_space() { return const_cast<char*>(packed().data()); }
  void index();

  /// An unlinked copy at `memory`, pinned once.
  Page* copy_to(char* memory) const;

  std::size_t footprint() const { return footprint(count_, packed_bytes_); }
  std::size_t count() const { return count_; }
  std::string_view packed() const {
    return {reinterpret_cast<const char*>(slots() + count_), packed_bytes_};
  }
  EntryView entry(std::size_t position) const { return unpack_entry(start_of(position)); }
  /// The packed entries from position `from` up to `to`.
  std::string_view packed(std::size_t from, std::size_t to) const;

  /// The number of keys below `key`, and the number up to and including it.
  std::size_t lower_bound(std::string_view key) const { return search(key, 0); }
  std::size_t upper_bound(std::string_view key) const { return search(key, 1); }

  /// Starts to load what a search of a typical run reads.
  void prefetch() const {
    for (std::size_t offset = 0; offset < 512; offset += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(this) + offset);
    }
  }

  /// Guesses the position of `key` from the slots alone, and starts to load that entry.
  std::size_t prefetch_entry_near(std::string_view key) const;

 private:
  friend class PageCache;
  friend class PagePin;

  const std::uint64_t* slots() const { return reinterpret_cast<const std::uint64_t*>(this + 1); }
  const char* start_of(std::size_t position) const {
    return packed().data() + (slots()[position] & kMaxOffset);
  }
  std::size_t slots_below(std::uint64_t bound) const;
  std::size_t search(std::string_view key, int passed_below) const;

  std::atomic<Page*> next_in_bucket_ = nullptr;
  PageId id_;
  mutable std::atomic<std::uint32_t> pins_ = 1;
  std::uint32_t packed_bytes_;
  std::uint32_t offset_in_segment_ = 0;
  std::uint16_t count_;
  std::uint16_t shared_prefix_ = 0;
  mutable std::atomic<bool> used_again_ = false;
  bool linked_ = false;
  bool detached_ = false;
};

/// Keeps a page in memory.
class PagePin {
 public:
  PagePin() = default;
  PagePin(PagePin&& other) noexcept : page_(std::exchange(other.page_, nullptr)) {}
  PagePin& operator=(PagePin&& other) noexcept {
    std::swap(page_, other.page_);
    return *this;
  }
  ~PagePin() { reset(); }

  /// `page` is already pinned, or was found in the current `PageCache::Visit`.
  static PagePin of(const Page* page) {
    page->pins_.fetch_add(1, std::memory_order_relaxed);
    return PagePin(page);
  }

  void reset() {
    if (page_ != nullptr) {
      release(std::exchange(page_, nullptr));
    }
  }

  /// Swaps the page for a copy on the heap. A pin holds its page's whole cache segment, which
  /// matters when there are hundreds.
  void detach();

  const Page* get() const { return page_; }
  const Page* operator->() const { return page_; }
  const Page& operator*() const { return *page_; }
  explicit operator bool() const { return page_ != nullptr; }

 private:
  friend class PageCache;
  explicit PagePin(const Page* page) : page_(page) {}

  static void release(const Page* page) {
    const bool detached = page->detached_;
    if (page->pins_.fetch_sub(1, std::memory_order_release) == 1 && detached) {
      ::operator delete(const_cast<Page*>(page));
    }
  }

  const Page* page_ = nullptr;
};

}  // namespace ostraca::storage
