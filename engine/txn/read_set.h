#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "types/ids.h"

namespace ostraca::txn {

/// What a transaction has read, or a superset of it. It names keys and never shards, so it holds
/// wherever the entries are placed.
class ReadSet {
 public:
  void add_key(StructureId structure, std::string_view key);
  void add_range(StructureId structure, std::string_view low, std::string_view high);

  /// Stands for everything from now on, at no cost.
  void stop() {
    *this = {};
    everything_ = true;
  }

  /// Whether any of a commit's encoded changes falls on something that was read.
  bool overlaps(std::string_view changes);
  bool empty() const { return key_hashes_.empty() && ranges_.empty() && !everything_; }

 private:
  struct Range {
    StructureId structure;
    std::string low;
    std::string high;
  };

  void make_room();
  void sort();
  bool contains(StructureId structure, std::string_view key) const;

  std::uint64_t structures_ = 0;  ///< A filter: most changes are to structures that were not read.
  std::vector<std::uint64_t> key_hashes_;
  std::vector<Range> ranges_;
  bool sorted_ = true;
  bool everything_ = false;
};

}  // namespace ostraca::txn
