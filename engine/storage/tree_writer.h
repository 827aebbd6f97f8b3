#pragma once

#include <vector>

#include "storage/change.h"
#include "storage/tree.h"

namespace ostraca::storage {

/// Writes the tree that results from `changes`, in one pass and in bounded memory, and leaves the
/// old one intact. The two share every untouched page; `replaced` gains those that only the old
/// has.
TreeRoot write_tree(PageStore& pages, ShardId shard, const TreeRoot& old_root,
                    ChangeStream& changes, std::vector<PageNumber>& replaced);

}  // namespace ostraca::storage
