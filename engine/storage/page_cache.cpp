#include "storage/page_cache.h"

#include <algorithm>
#include <new>

namespace ostraca::storage {
namespace {

constexpr std::size_t kSmallestSegmentBytes = 64 << 10;
constexpr std::size_t kFewestSegments = 8;
constexpr std::size_t kMostSegments = 1 << 24;
constexpr std::size_t kBudgetBytesPerBucket = 2048;
constexpr std::size_t kMostBuckets = 1 << 28;

}  // namespace

/// The header at the start of each block of pages.
struct alignas(Page) PageCache::Segment {
  std::uint64_t serial;
  std::size_t used_bytes = sizeof(Segment);
  std::size_t forgotten_bytes = 0;

  // A small block comes from the heap, which aligns less.
  static char* start_of(const MemoryBlock& block) {
    return block.data() + -reinterpret_cast<std::uintptr_t>(block.data()) % alignof(Segment);
  }
  static Segment& of(const MemoryBlock& block) {
    return *reinterpret_cast<Segment*>(start_of(block));
  }
  static Segment& of(Page* page) {
    return *reinterpret_cast<Segment*>(reinterpret_cast<char*>(page) - offset_of(page->place_));
  }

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
      bucket_mask_(std::bit_floor(std::min(budget.limit() / kBudgetBytesPerBucket, kMostBuckets)) -
                   1),
      mapping_mask_(std::bit_ceil(std::min(2 * (budget.limit() / segment_bytes_), kMostSegments)) -
                    1),
      buckets_(bucket_mask_ + 1),
      mappings_(mapping_mask_ + 1),
      charge_(budget) {
  charge_.set_quietly((bucket_mask_ + 1) * sizeof(std::atomic<Page*>));
  budget_.on_pressure([this] {
    const std::lock_guard lock(mutex_);
    make_room();
  });
}

PageCache::~PageCache() {
  budget_.on_pressure(nullptr);
}

PagePin PageCache::add(PageId id, std::string_view packed, std::size_t count, PageKind kind) {
  return add(id, {kind, count, packed.size()},
             [&](char* into) { std::memcpy(into, packed.data(), packed.size()); });
}

void PageCache::forget(std::span<const PageId> ids) {
  constexpr std::size_t kPagesPerLock = 256;
  for (std::size_t done = 0; done < ids.size(); done += kPagesPerLock) {
    const std::lock_guard lock(mutex_);
    for (const PageId id : ids.subspan(done, std::min(kPagesPerLock, ids.size() - done))) {
      if (Page* page = link_of(id).load()) {
        unlink(page);
        Segment::of(page).forgotten_bytes += page->footprint();
        forgotten_bytes_ += page->footprint();
      }
    }
  }
}

// `create(char*)` makes a page of `bytes`.
template <class Create>
Page* PageCache::place(std::size_t bytes, const Create& create) {
  const std::size_t wanted = alignof(Segment) + bytes;
  if (segments_.empty() || Segment::of(segments_.back()).used_bytes + wanted >
                               std::min(segments_.back().size(), segment_bytes_)) {
    add_segment(sizeof(Segment) + wanted);
  }
  Segment& segment = Segment::of(segments_.back());
  const std::size_t offset = std::exchange(segment.used_bytes, segment.used_bytes + bytes);
  Page* page = create(reinterpret_cast<char*>(&segment) + offset);
  page->place_ = PagePlace{segment.serial << kOffsetBits | offset};
  return page;
}

Page* PageCache::allocate(PageId id, const Page::Shape& shape) {
  const std::lock_guard lock(mutex_);
  const std::size_t segments = segments_.size();
  Page* page = place(shape.footprint(), [&](char* memory) { return new (memory) Page(id, shape); });
  if (segments_.size() > segments) {
    make_room();
  }
  return page;
}

void PageCache::publish(Page* page) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t serial = Segment::of(page).serial;
  const bool evicted = mapping_of(serial).serial != serial;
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

void PageCache::add_segment(std::size_t least_bytes) {
  // A small first segment spares a short-lived process the clearing of a huge page.
  const std::size_t size =
      std::max(least_bytes, segments_.empty() ? kSmallestSegmentBytes : segment_bytes_);
  if (spare_.size() == size) {
    segments_.push_back(std::exchange(spare_, {}));
  } else {
    segments_.emplace_back(size);
    charge_.set_quietly(charge_.bytes() + size);
  }
  // The budget keeps at least half of the mappings free.
  while (mapping_of(++last_serial_).serial != 0) {
  }
  Mapping& mapping = mapping_of(last_serial_);
  mapping.base = Segment::start_of(segments_.back());
  new (mapping.base) Segment{last_serial_};
  mapping.serial = last_serial_;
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
    Page* copy = place(page->footprint(), [&](char* memory) { return page->copy_to(memory); });
    copy->pins_ = 0;
    copy->next_in_bucket_ = page->next_in_bucket_.load();
    copy->linked_ = std::exchange(page->linked_, false);
    link_of(page->id_).store(copy, std::memory_order_release);
  });
  mapping_of(segment.serial).serial = 0;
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
