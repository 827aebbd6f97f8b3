#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "storage/packed_entries.h"
#include "storage/threads.h"
#include "types/ids.h"

namespace ostraca::storage {

/// Names one immutable page among those of all shards.
enum class PageId : std::uint64_t {};

inline PageId page_id(ShardId shard, std::uint64_t number) {
  return PageId{number << 10 | raw(shard)};
}

enum class PageKind : std::uint8_t {
  Run,
  Directory,  ///< Each value begins with the count of entries under the children before it.
};

/// Where a page lies in the cache, which can tell whether it is still there. 0 is nowhere.
enum class PagePlace : std::uint64_t {};

/// A key to search pages for.
struct Needle {
  Needle() = default;
  explicit Needle(std::string_view bytes)
      : key(bytes), head(head_of(bytes)), second_head(second_head_of(bytes)) {}

  std::string_view key;
  std::uint64_t head;
  std::uint64_t second_head;
};

/// Sorted entries in memory, laid out so that a search waits for few cache lines.
///
/// Each entry has a slot, with its offset and six bytes of its key from where the page's keys begin
/// to differ. So a search rarely reads any entry but the one it finds. Many slots have a guide
/// before them, a sample that narrows the search to two or three lines.
///
/// A directory also has, for each child, the count before it and a link to where it was last found.
///
///     header, [guide of slots], [guide of counts], slots, [counts], [links], packed entries
class alignas(kCacheLineBytes) Page {
 public:
  /// Every entry starts before this offset; the last may be of any size.
  static constexpr std::size_t kMaxOffset = 0xFFFF;

  struct Shape {
    PageKind kind;
    std::size_t count;
    std::size_t packed_bytes;

    std::size_t guide_words() const;
    std::size_t words() const;
    std::size_t footprint() const;
  };

  /// At the start of `footprint` bytes. The creator fills `packed_space`, then calls `index`.
  Page(PageId id, const Shape& shape);
  char* packed_space() { return const_cast<char*>(packed().data()); }
  void index();

  /// An unlinked copy at `memory`, pinned once.
  Page* copy_to(char* memory) const;

  std::size_t footprint() const { return shape().footprint(); }
  std::size_t count() const { return count_; }
  std::string_view packed() const {
    return {reinterpret_cast<const char*>(guide() + words_), packed_bytes_};
  }
  EntryView entry(std::size_t position) const { return unpack_entry(start_of(position)); }
  /// The packed entries from position `from` up to `to`.
  std::string_view packed(std::size_t from, std::size_t to) const;

  /// The number of keys below `key`, and the number up to and including it.
  std::size_t lower_bound(std::string_view key) const { return finish(narrow(Needle(key)), key); }
  std::size_t upper_bound(std::string_view key) const {
    return finish(narrow(Needle(key)), key, true);
  }

  // A search in steps. Each starts the loads that the next one needs, so that many searches can
  // wait for memory together.

  struct Search {
    std::uint64_t head;  ///< `kNoHead` for a key outside the page's prefix.
    std::uint32_t low;   ///< The first slot that is not below `head` is from here through `high`.
    std::uint32_t high;
  };

  void prefetch() const { prefetch_lines(this, kPrefetchedBytes); }
  Search narrow(const Needle& needle) const;
  /// Optional.
  void prefetch_entry(Search& search) const;
  std::size_t finish(const Search& search, std::string_view key, bool passes_equal = false) const;

  // For a directory.

  std::uint64_t entries_before(std::size_t child) const { return slots()[count_ + child]; }
  /// The child that holds the entry at this position.
  std::size_t child_at(std::uint64_t position) const;

 private:
  friend class PageCache;
  friend class PagePin;

  static constexpr std::size_t kPrefetchedBytes = 576;
  static constexpr std::size_t kGuideWords = 16;
  static constexpr std::uint64_t kNoHead = 1;

  Shape shape() const { return {kind_, count_, packed_bytes_}; }
  const std::uint64_t* guide() const { return reinterpret_cast<const std::uint64_t*>(this + 1); }
  const std::uint64_t* slots() const { return guide() + guide_words_; }
  std::atomic_ref<std::uint64_t> link(std::size_t child) const {
    return std::atomic_ref(const_cast<std::uint64_t&>(slots()[2 * count_ + child]));
  }
  const char* start_of(std::size_t position) const {
    return packed().data() + (slots()[position] & kMaxOffset);
  }
  void fill_guide(std::uint64_t* samples, const std::uint64_t* words) const;
  Search follow_guide(const std::uint64_t* samples, std::uint64_t bound) const;
  std::size_t search_ties(std::size_t low, std::string_view key, bool passes_equal) const;

  std::atomic<Page*> next_in_bucket_ = nullptr;
  PageId id_;
  PagePlace place_{};
  std::uint64_t prefix_head_ = 0;
  mutable std::atomic<std::uint32_t> pins_ = 1;
  std::uint32_t packed_bytes_;
  std::uint32_t words_;
  std::uint16_t count_;
  std::uint16_t shared_prefix_ = 0;
  std::uint8_t guide_words_;
  PageKind kind_;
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
      ::operator delete (const_cast<Page*>(page), std::align_val_t{alignof(Page)});
    }
  }

  const Page* page_ = nullptr;
};

}  // namespace ostraca::storage
