#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "storage/memory_budget.h"
#include "storage/page.h"
#include "storage/threads.h"
#include "types/memory_block.h"

namespace ostraca::storage {

/// Keeps pages in whatever the rest of the database leaves of the budget. Thread-safe, and a hit
/// takes no lock.
///
/// Pages are laid end to end in large segments, so there is no fragmentation. The oldest segment is
/// emptied to make room; its pages that were used again move to the newest.
class PageCache {
 public:
  explicit PageCache(MemoryBudget& budget);
  ~PageCache();

  /// Pages found during a visit stay in memory until it ends. Eviction waits for visits, so a visit
  /// must not block or call any other method of the cache.
  class Visit {
   public:
    explicit Visit(const PageCache& cache)
        : cache_(cache), visitors_(cache.visitors_[this_threads_stripe()].count) {
      visitors_.fetch_add(1);
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { visitors_.fetch_sub(1, std::memory_order_release); }

    const Page* find(PageId id) const {
      const Page* page = cache_.bucket(id).load();
      while (page != nullptr && page->id_ != id) {
        page = page->next_in_bucket_.load();
      }
      return page;
    }

    /// A directory's child, if it is where it was last found. Reads nothing of the child.
    const Page* follow(const Page& directory, std::size_t child) const {
      const std::uint64_t place = directory.link(child).load(std::memory_order_acquire);
      const Mapping& mapping = cache_.mapping_of(place >> kOffsetBits);
      return place != 0 && mapping.serial.load() == place >> kOffsetBits
                 ? reinterpret_cast<const Page*>(mapping.base + offset_of(PagePlace{place}))
                 : nullptr;
    }

    /// As `find`, and the next `follow` leads there.
    const Page* find_child(const Page& directory, std::size_t child, PageId id) const {
      const Page* page = find(id);
      if (page != nullptr) {
        directory.link(child).store(raw(page->place_), std::memory_order_release);
      }
      return page;
    }

    /// Spares the page at the next eviction.
    static void note_use(const Page& page) {
      if (!page.used_again_.load(std::memory_order_relaxed)) {
        page.used_again_.store(true, std::memory_order_relaxed);
      }
    }

   private:
    const PageCache& cache_;
    std::atomic<std::uint32_t>& visitors_;
  };

  PagePin find(PageId id) const {
    const Visit visit(*this);
    const Page* page = visit.find(id);
    if (page == nullptr) {
      return {};
    }
    Visit::note_use(*page);
    return PagePin::of(page);
  }

  /// Adds a page whose packed entries `fill(char*)` writes.
  template <class Fill>
  PagePin add(PageId id, const Page::Shape& shape, const Fill& fill) {
    Page* page = allocate(id, shape);
    PagePin pin(page);
    fill(page->packed_space());
    page->index();
    publish(page);
    return pin;
  }
  PagePin add(PageId id, std::string_view packed, std::size_t count, PageKind kind = PageKind::Run);

  /// Tells that no snapshot can reach these pages any more.
  void forget(std::span<const PageId> ids);

 private:
  struct Segment;
  struct alignas(kCacheLineBytes) Visitors {
    std::atomic<std::uint32_t> count = 0;
  };

  /// A `PagePlace` is the serial number of a segment, which is never reused, and an offset in it.
  struct Mapping {
    std::atomic<std::uint64_t> serial;  ///< 0 once the segment is evicted.
    char* base;
  };
  static constexpr int kOffsetBits = std::countr_zero(MemoryBlock::kHugeBytes);

  static std::size_t offset_of(PagePlace place) { return raw(place) % (1 << kOffsetBits); }
  Mapping& mapping_of(std::uint64_t serial) const { return mappings_[serial & mapping_mask_]; }

  // A shard's consecutive pages take consecutive buckets, so they never collide with each other.
  std::atomic<Page*>& bucket(PageId id) const {
    const std::uint64_t spread =
        (raw(id) & 1023) * 0x9E3779B97F4A7C15 + (raw(id) >> 56) * 0xC2B2AE3D27D4EB4F;
    return buckets_[((raw(id) >> 10) + (spread >> 32)) & bucket_mask_];
  }

  Page* allocate(PageId id, const Page::Shape& shape);
  void publish(Page* page);
  std::atomic<Page*>& link_of(PageId id) const;
  void unlink(Page* page);
  void add_segment(std::size_t least_bytes);
  template <class Create>
  Page* place(std::size_t bytes, const Create& create);
  void make_room();
  void evict(std::size_t position, bool keep_all);
  void release_unpinned();

  MemoryBudget& budget_;
  const std::size_t segment_bytes_;
  const std::size_t bucket_mask_;
  const std::size_t mapping_mask_;
  const ZeroedArray<std::atomic<Page*>> buckets_;
  const ZeroedArray<Mapping> mappings_;
  mutable std::array<Visitors, kStripes> visitors_;

  std::mutex mutex_;
  Charge charge_;
  std::deque<MemoryBlock> segments_;  ///< Oldest first; the last one is being filled.
  std::vector<MemoryBlock> pinned_;   ///< Evicted, but a cursor still stands in them.
  MemoryBlock spare_;
  std::uint64_t last_serial_ = 0;
  std::size_t forgotten_bytes_ = 0;
};

}  // namespace ostraca::storage
