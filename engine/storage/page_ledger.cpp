#include "storage/page_ledger.h"

#include <algorithm>

namespace ostraca::storage {
namespace {

// Erasing rewrites the extent, so this bounds both wasted space and wasted writes.
constexpr std::size_t kStoredPagesPerDeadPage = 3;
constexpr std::size_t kThoroughStoredPagesPerDeadPage = 25;
constexpr std::size_t kFewestDeadPages = 32;
// A batch becomes tombstones in a memtable, which the memory budget does not see.
constexpr std::size_t kFullBatchPages = 16 << 10;

}  // namespace

void PageLedger::mark_dead(PageNumber number) {
  if (!is_only_cached(number)) {
    extents_[number / kExtentPages].dead[number % kExtentPages / 64] |= std::uint64_t{1}
                                                                        << number % 64;
  }
}

void PageLedger::disown_after(PageNumber last_used, PageNumber last_found) {
  next_page_ = std::max(next_page_, last_found + 1);
  for (PageNumber number = last_used + 1; number <= last_found; ++number) {
    mark_dead(number);
  }
}

std::vector<std::vector<PageNumber>> PageLedger::worth_erasing(
    std::span<const PageNumber> still_read, bool thorough) const {
  std::vector<std::vector<PageNumber>> batches;
  for (const auto& [index, extent] : extents_) {
    const PageNumber first = index * kExtentPages;
    std::vector<PageNumber> dead;
    for (std::size_t word = 0; word < extent.dead.size(); ++word) {
      for (std::uint64_t bits = extent.dead[word]; bits != 0; bits &= bits - 1) {
        const PageNumber number = first + word * 64 + std::countr_zero(bits);
        if (!std::ranges::binary_search(still_read, number)) {
          dead.push_back(number);
        }
      }
    }
    const std::uint64_t written = std::min(kExtentPages, next_page_ - first);
    const std::uint64_t stored = written - std::min(written, extent.erased);
    if (dead.size() < (thorough ? 1 : kFewestDeadPages) ||
        dead.size() * (thorough ? kThoroughStoredPagesPerDeadPage : kStoredPagesPerDeadPage) <
            stored) {
      continue;
    }
    if (batches.empty() || batches.back().size() >= kFullBatchPages ||
        batches.back().back() / kExtentPages + 1 != index) {
      batches.emplace_back();
    }
    batches.back().insert(batches.back().end(), dead.begin(), dead.end());
  }
  return batches;
}

void PageLedger::mark_erased(std::span<const PageNumber> numbers) {
  for (const PageNumber number : numbers) {
    Extent& extent = extents_[number / kExtentPages];
    extent.dead[number % kExtentPages / 64] &= ~(std::uint64_t{1} << number % 64);
    ++extent.erased;
  }
  std::erase_if(extents_, [](const auto& item) {
    const Extent& extent = item.second;
    return extent.erased >= kExtentPages - (item.first == 0 ? 1 : 0) &&
           extent.dead == Extent().dead;
  });
}

}  // namespace ostraca::storage
