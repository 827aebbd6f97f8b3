#include "storage/page_cache.h"

#include <algorithm>
#include <new>

namespace ostraca::storage {
namespace {

constexpr std::size_t kSmallestSegmentBytes = 64 << 10;
constexpr std::size_t kFewestSegments = 8;
constexpr std::size_t kBudgetBytesPerBucket = 2048;

}  // namespace

/// The header at the start of each block of pages.
struct PageCache::Segment {
  std::size_t used_bytes = sizeof(Segment);
  std::size_t forgotten_bytes = 0;

  static Segment& of(const MemoryBlock& block) { return *reinterpret_cast<Segment*>(block.data()); }

  template <class Action>
  void for_each_page(const Action& action) {
    for (std::size_t offset = sizeof(Segment); offset < used_bytes;) {
      auto* page = reinterpret_cast<Page*>(reinterpret_cast<char*>(this) + offset);
      offset += page->footprint();
      action(page);
    }
  }
};

PageCache::PageCache(MemoryBudget& budget)
    : budget_(budget),
      segment_bytes_(std::clamp(std::bit_floor(budget.limit() / 64), kSmallestSegmentBytes,
                                MemoryBlock::kHugeBytes)),
      bucket_mask_(
          std::bit_floor(std::min(budget.limit() / kBudgetBytesPerBucket, std::size_t{1} << 28)) -
          1),
      // The kernel supplies calloc's zeros as they are touched.
      buckets_(static_cast<std::atomic<Page*>*>(std::calloc(bucket_mask_ + 1, sizeof(Page*)))),
      charge_(budget) {
  if (!buckets_) {
    throw std::bad_alloc();
  }
  charge_.set_quietly((bucket_mask_ + 1) * sizeof(Page*));
  budget_.on_pressure([this] {
    const std::lock_guard lock(mutex_);
    make_room();
  });
}

PageCache::~PageCache() {
  budget_.on_pressure(nullptr);
}

PagePin PageCache::add(PageId id, std::string_view packed, std::size_t count) {
  return add(id, count, packed.size(),
             [&](char* into) { std::memcpy(into, packed.data(), packed.size()); });
}

void PageCache::forget(std::span<const PageId> ids) {
  constexpr std::size_t kPagesPerLock = 256;
  for (std::size_t done = 0; done < ids.size(); done += kPagesPerLock) {
    const std::lock_guard lock(mutex_);
    for (const PageId id : ids.subspan(done, std::min(kPagesPerLock, ids.size() - done))) {
      if (Page* page = link_of(id).load()) {
        unlink(page);
        auto* segment =
            reinterpret_cast<Segment*>(reinterpret_cast<char*>(page) - page->offset_in_segment_);
        segment->forgotten_bytes += page->footprint();
        forgotten_bytes_ += page->footprint();
      }
    }
  }
}

Page* PageCache::allocate(PageId id, std::size_t count, std::size_t packed_bytes) {
  const std::lock_guard lock(mutex_);
  const std::size_t segments = segments_.size();
  char* memory = reserve(Page::footprint(count, packed_bytes));
  auto* page = new (memory) Page(id, count, packed_bytes);
  page->offset_in_segment_ = static_cast<std::uint32_t>(memory - segments_.back().data());
  if (segments_.size() > segments) {
    make_room();
  }
  return page;
}

void PageCache::publish(Page* page) {
  const std::lock_guard lock(mutex_);
  const char* segment = reinterpret_cast<const char*>(page) - page->offset_in_segment_;
  const bool evicted = std::ranges::any_of(
      pinned_, [&](const MemoryBlock& block) { return block.data() == segment; });
  // Another thread may have loaded the same page meanwhile; this copy then serves only its caller.
  if (std::atomic<Page*>& link = link_of(page->id_); !evicted && link.load() == nullptr) {
    page->linked_ = true;
    link.store(page, std::memory_order_release);
  }
}

// The link that leads to the page, or the empty one at the end of its bucket.
std::atomic<Page*>& PageCache::link_of(PageId id) const {
  std::atomic<Page*>* link = &bucket(id);
  for (Page* page = link->load(); page != nullptr && page->id_ != id; page = link->load()) {
    link = &page->next_in_bucket_;
  }
  return *link;
}

void PageCache::unlink(Page* page) {
  link_of(page->id_).store(page->next_in_bucket_.load(), std::memory_order_release);
  page->linked_ = false;
}

char* PageCache::reserve(std::size_t bytes) {
  if (segments_.empty() ||
      Segment::of(segments_.back()).used_bytes + bytes > segments_.back().size()) {
    // A small first segment spares a short-lived process the clearing of a huge page.
    const std::size_t size = std::max(sizeof(Segment) + bytes,
                                      segments_.empty() ? kSmallestSegmentBytes : segment_bytes_);
    if (spare_.size() == size) {
      segments_.push_back(std::exchange(spare_, {}));
    } else {
      segments_.emplace_back(size);
      charge_.set_quietly(charge_.bytes() + size);
    }
    new (segments_.back().data()) Segment();
  }
  Segment& segment = Segment::of(segments_.back());
  return segments_.back().data() + std::exchange(segment.used_bytes, segment.used_bytes + bytes);
}

void PageCache::make_room() {
  if (segments_.size() > kFewestSegments && forgotten_bytes_ > charge_.bytes() / 4) {
    const auto emptiest = std::max_element(
        segments_.begin(), segments_.end() - 1, [](const auto& left, const auto& right) {
          return Segment::of(left).forgotten_bytes < Segment::of(right).forgotten_bytes;
        });
    evict(emptiest - segments_.begin(), true);
  }
  while (segments_.size() > kFewestSegments && budget_.used() > budget_.limit()) {
    evict(0, false);
  }
}

void PageCache::evict(std::size_t position, bool keep_all) {
  Segment& segment = Segment::of(segments_[position]);
  // Keeping less than all ensures progress when every page is in use.
  std::size_t keep_bytes = keep_all ? segment.used_bytes : segment.used_bytes / 8 * 7;
  segment.for_each_page([&](Page* page) {
    if (!page->linked_) {
      return;
    }
    if (page->footprint() > keep_bytes ||
        !(keep_all || page->used_again_.load(std::memory_order_relaxed))) {
      unlink(page);
      return;
    }
    keep_bytes -= page->footprint();
    char* memory = reserve(page->footprint());
    Page* copy = page->copy_to(memory);
    copy->offset_in_segment_ = static_cast<std::uint32_t>(memory - segments_.back().data());
    copy->pins_ = 0;
    copy->next_in_bucket_ = page->next_in_bucket_.load();
    copy->linked_ = std::exchange(page->linked_, false);
    link_of(page->id_).store(copy, std::memory_order_release);
  });
  forgotten_bytes_ -= segment.forgotten_bytes;
  pinned_.push_back(std::move(segments_[position]));
  segments_.erase(segments_.begin() + static_cast<std::ptrdiff_t>(position));

  // A visit that begins from here on cannot find the old pages. The read-modify-write orders the
  // unlinking before it.
  for (Visitors& visitors : visitors_) {
    while (visitors.count.fetch_add(0) != 0) {
      std::this_thread::yield();
    }
  }
  release_unpinned();
}

void PageCache::release_unpinned() {
  for (MemoryBlock& block : pinned_) {
    bool in_use = false;
    Segment::of(block).for_each_page(
        [&](const Page* page) { in_use |= page->pins_.load(std::memory_order_acquire) > 0; });
    if (!in_use) {
      const MemoryBlock freed = std::exchange(spare_, std::exchange(block, {}));
      charge_.set_quietly(charge_.bytes() - freed.size());
    }
  }
  std::erase_if(pinned_, [](const MemoryBlock& block) { return block.size() == 0; });
  if (spare_.size() != segment_bytes_) {
    charge_.set_quietly(charge_.bytes() - std::exchange(spare_, {}).size());
  }
}

}  // namespace ostraca::storage
