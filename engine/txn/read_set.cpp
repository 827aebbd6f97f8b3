#include "txn/read_set.h"

#include <algorithm>
#include <tuple>

#include "storage/commit_record.h"
#include "types/hash.h"

namespace ostraca::txn {
namespace {

// Past these, the set stands for everything, which bounds its memory at the price of more
// conflicts.
constexpr std::size_t kMostKeys = 1 << 18;
constexpr std::size_t kMostRanges = 1 << 15;

std::uint64_t bit_of(StructureId structure) {
  return std::uint64_t{1} << raw(structure) % 64;
}

}  // namespace

void ReadSet::add_key(StructureId structure, std::string_view key) {
  if (!everything_) {
    structures_ |= bit_of(structure);
    key_hashes_.push_back(hash_bytes(key, raw(structure)));
    make_room();
  }
}

void ReadSet::add_range(StructureId structure, std::string_view low, std::string_view high) {
  const bool repeated = !ranges_.empty() && ranges_.back().structure == structure &&
                        ranges_.back().low == low && ranges_.back().high == high;
  if (!everything_ && !repeated) {
    structures_ |= bit_of(structure);
    ranges_.push_back({structure, std::string(low), std::string(high)});
    make_room();
  }
}

void ReadSet::make_room() {
  sorted_ = false;
  if (key_hashes_.size() > kMostKeys || ranges_.size() > kMostRanges) {
    stop();
  }
}

void ReadSet::sort() {
  std::ranges::sort(key_hashes_);
  std::ranges::sort(ranges_, {},
                    [](const Range& range) { return std::tie(range.structure, range.low); });
  // Each range now reaches as far as any that starts before it, so one search settles a key.
  for (std::size_t i = 1; i < ranges_.size(); ++i) {
    if (ranges_[i].structure == ranges_[i - 1].structure && ranges_[i].high < ranges_[i - 1].high) {
      ranges_[i].high = ranges_[i - 1].high;
    }
  }
  sorted_ = true;
}

bool ReadSet::contains(StructureId structure, std::string_view key) const {
  const auto after =
      std::ranges::upper_bound(ranges_, std::pair(structure, key), {}, [](const Range& range) {
        return std::pair<StructureId, std::string_view>(range.structure, range.low);
      });
  if (after != ranges_.begin() && std::prev(after)->structure == structure &&
      key < std::prev(after)->high) {
    return true;
  }
  return std::ranges::binary_search(key_hashes_, hash_bytes(key, raw(structure)));
}

bool ReadSet::overlaps(std::string_view changes) {
  if (!sorted_) {
    sort();
  }
  bool found = everything_;
  storage::CommitRecord::for_each_change(
      changes, [&](PartitionId partition, auto /*kind*/, std::string_view key, auto /*value*/) {
        found = found || ((structures_ & bit_of(partition.structure)) != 0 &&
                          contains(partition.structure, key));
      });
  return found;
}

}  // namespace ostraca::txn
