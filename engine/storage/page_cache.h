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
      for (const Page* page = cache_.bucket(id).load(); page != nullptr;
           page = page->next_in_bucket_.load()) {
        if (page->id_ == id) {
          if (!page->used_again_.load(std::memory_order_relaxed)) {
            page->used_again_.store(true, std::memory_order_relaxed);
          }
          return page;
        }
      }
      return nullptr;
    }

   private:
    const PageCache& cache_;
    std::atomic<std::uint32_t>& visitors_;
  };

  PagePin find(PageId id) const {
    const Visit visit(*this);
    const Page* page = visit.find(id);
    return page != nullptr ? PagePin::of(page) : PagePin();
  }

  // Two steps of fetching a page into the processor's cache, to be spread over a batch.
  void prefetch_bucket(PageId id) const { __builtin_prefetch(&bucket(id)); }
  void prefetch_page(PageId id) const {
    if (const Page* page = bucket(id).load(std::memory_order_relaxed)) {
      page->prefetch();
    }
  }

  /// Adds a page whose packed entries `fill(char*)` writes.
  template <class Fill>
  PagePin add(PageId id, std::size_t count, std::size_t packed_bytes, const Fill& fill) {
    Page* page = allocate(id, count, packed_bytes);
    PagePin pin(page);
    fill(page->packed_space());
    page->index();
    publish(page);
    return pin;
  }
  PagePin add(PageId id, std::string_view packed, std::size_t count);

  /// Tells that no snapshot can reach these pages any more.
  void forget(std::span<const PageId> ids);

 private:
  struct Segment;
  struct alignas(kCacheLineBytes) Visitors {
    std::atomic<std::uint32_t> count = 0;
  };
  struct FreeBuckets {
    void operator()(void* buckets) const { std::free(buckets); }
  };

  // A shard's consecutive pages take consecutive buckets, so they never collide with each other.
  std::atomic<Page*>& bucket(PageId id) const {
    const std::uint64_t spread =
        (raw(id) & 1023) * 0x9E3779B97F4A7C15 + (raw(id) >> 56) * 0xC2B2AE3D27D4EB4F;
    return buckets_.get()[((raw(id) >> 10) + (spread >> 32)) & bucket_mask_];
  }

  Page* allocate(PageId id, std::size_t count, std::size_t packed_bytes);
  void publish(Page* page);
  std::atomic<Page*>& link_of(PageId id) const;
  void unlink(Page* page);
  char* reserve(std::size_t bytes);
  void make_room();
  void evict(std::size_t position, bool keep_all);
  void release_unpinned();

  MemoryBudget& budget_;
  const std::size_t segment_bytes_;
  const std::size_t bucket_mask_;
  const std::unique_ptr<std::atomic<Page*>, FreeBuckets> buckets_;
  mutable std::array<Visitors, kStripes> visitors_;

  std::mutex mutex_;
  Charge charge_;
  std::deque<MemoryBlock> segments_;  ///< Oldest first; the last one is being filled.
  std::vector<MemoryBlock> pinned_;   ///< Evicted, but a cursor still stands in them.
  MemoryBlock spare_;
  std::size_t forgotten_bytes_ = 0;
};

}  // namespace ostraca::storage
