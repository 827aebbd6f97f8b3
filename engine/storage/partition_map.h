#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "types/ids.h"

namespace ostraca::storage {

/// A root for each partition. A copy shares the roots of every structure that it does not edit.
template <class Root>
class PartitionMap {
 public:
  struct Structure {
    StructureId id;
    std::shared_ptr<std::vector<Root>> roots;  ///< By shard.
  };

  /// The roots by shard, or null if the structure has none here.
  const Root* find(StructureId id) const {
    const auto found = std::ranges::lower_bound(structures_, id, {}, &Structure::id);
    return found != structures_.end() && found->id == id ? found->roots->data() : nullptr;
  }

  Root* edit(StructureId id, std::size_t shard_count) {
    auto found = std::ranges::lower_bound(structures_, id, {}, &Structure::id);
    if (found == structures_.end() || found->id != id) {
      found = structures_.insert(found, {id, std::make_shared<std::vector<Root>>(shard_count)});
    } else if (found->roots.use_count() > 1) {
      found->roots = std::make_shared<std::vector<Root>>(*found->roots);
    }
    return found->roots->data();
  }

  void erase(StructureId id) {
    std::erase_if(structures_, [id](const Structure& structure) { return structure.id == id; });
  }

  bool empty() const { return structures_.empty(); }
  auto begin() const { return structures_.begin(); }
  auto end() const { return structures_.end(); }

 private:
  std::vector<Structure> structures_;
};

}  // namespace ostraca::storage
