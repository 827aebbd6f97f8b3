#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "storage/shard.h"
#include "types/archive.h"

namespace ostraca::storage {

/// Marks the number of a run with its patch applied. Such a page exists only in the cache.
inline constexpr PageNumber kPatchedRunBit = PageNumber{1} << 52;
/// Marks, among replaced pages, a run that has gained a patch: only its cached copy is dead.
inline constexpr PageNumber kStillStoredBit = PageNumber{1} << 53;

inline bool is_only_cached(PageNumber replaced) {
  return (replaced & (kPatchedRunBit | kStillStoredBit)) != 0;
}

/// Numbers one shard's pages, and remembers the dead ones until erasing them is worth the rewrite
/// of their live neighbours.
class PageLedger {
 public:
  PageNumber next_page() const { return next_page_; }
  PageNumber allot_page() { return next_page_++; }
  PageNumber allot_patched_run() { return kPatchedRunBit | next_patched_run_++; }

  void mark_dead(PageNumber number);

  /// Marks as dead whatever follows `last_used`, through `last_found` at least: pages of a
  /// checkpoint or a transaction that never finished.
  void disown_after(PageNumber last_used, PageNumber last_found);

  /// Ascending batches of neighbouring dead pages, without the sorted `still_read`. Unless
  /// `thorough`, a few dead pages are left to gather company.
  std::vector<std::vector<PageNumber>> worth_erasing(std::span<const PageNumber> still_read,
                                                     bool thorough) const;
  void mark_erased(std::span<const PageNumber> numbers);

  friend void transfer(Archive& archive, PageLedger& ledger) {
    archive(ledger.next_page_, ledger.next_patched_run_, ledger.extents_);
  }

 private:
  static constexpr PageNumber kExtentPages = 4096;

  struct Extent {
    std::array<std::uint64_t, kExtentPages / 64> dead{};
    std::uint64_t erased = 0;

    friend void transfer(Archive& archive, Extent& extent) { archive(extent.dead, extent.erased); }
  };

  PageNumber next_page_ = 1;
  PageNumber next_patched_run_ = 1;
  std::map<PageNumber, Extent> extents_;
};

}  // namespace ostraca::storage
