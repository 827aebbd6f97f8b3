#include "storage/generations.h"

#include "storage/tree_writer.h"

namespace ostraca::storage {

ChangeSet ChangeSet::of(const PartitionMap<BufferTree>& trees) {
  ChangeSet changes;
  for (const auto& [id, roots] : trees) {
    for (std::size_t shard = 0; shard < roots->size(); ++shard) {
      if (!(*roots)[shard].empty()) {
        changes.partitions.push_back({id, static_cast<ShardId>(shard)});
      }
    }
  }
  changes.open = [&trees](PartitionId partition) {
    return std::make_unique<BufferStream>(trees.find(partition.structure)[raw(partition.shard)]);
  };
  return changes;
}

GenerationPtr Generations::write(const Generation& from, const ChangeSet& changes,
                                 const Metadata& metadata, std::size_t threads,
                                 PagesByShard& replaced) {
  const std::size_t shards = pages_.shard_count();
  const auto next = std::make_shared<Generation>(from);
  replaced.resize(shards);
  for (const auto& [id, roots] : from.roots) {
    if (metadata.is_dropped(id)) {
      next->roots.erase(id);
      for (std::size_t shard = 0; shard < shards; ++shard) {
        Tree(pages_, static_cast<ShardId>(shard), (*roots)[shard])
            .for_each_page([&](PageNumber page) { replaced[shard].push_back(page); });
      }
    }
  }

  std::vector<std::vector<std::pair<StructureId, TreeRoot*>>> trees(shards);
  for (const PartitionId partition : changes.partitions) {
    if (!metadata.is_dropped(partition.structure)) {
      TreeRoot* roots = next->roots.edit(partition.structure, shards);
      trees[raw(partition.shard)].emplace_back(partition.structure, &roots[raw(partition.shard)]);
    }
  }
  written_ = 0;
  to_write_ = changes.partitions.size() + 1;
  parallel_for(shards, std::min(threads, changes.partitions.size()), [&](std::size_t index) {
    const auto shard = static_cast<ShardId>(index);
    for (const auto& [id, root] : trees[index]) {
      *root = write_tree(pages_, shard, *root, *changes.open({id, shard}), replaced[index]);
      ++written_;
    }
    if (trees[index].empty()) {
      return;
    }
    if (const PageRef old_stamp = std::exchange(next->stamps[index], pages_.seal(shard))) {
      replaced[index].push_back(old_stamp.number);
    }
  });
  return next;
}

void Generations::retire(const GenerationPtr& last_user, PagesByShard pages) {
  for (std::size_t shard = 0; shard < pages.size(); ++shard) {
    for (const PageNumber page : pages[shard]) {
      pages_.ledger(static_cast<ShardId>(shard)).mark_dead(page);
    }
  }
  retired_.push_back({last_user, std::move(pages)});
  has_retired_ = true;
}

void Generations::discard(PagesByShard pages) {
  retire(nullptr, std::move(pages));
  std::rotate(retired_.begin(), retired_.end() - 1, retired_.end());
}

bool Generations::forget_released() {
  const std::size_t waiting = retired_.size();
  for (; !retired_.empty() && retired_.front().last_user.expired(); retired_.pop_front()) {
    const PagesByShard& pages = retired_.front().pages;
    std::vector<PageId> ids;
    for (std::size_t shard = 0; shard < pages.size(); ++shard) {
      for (const PageNumber page : pages[shard]) {
        ids.push_back(page_id(static_cast<ShardId>(shard), page & ~kStillStoredBit));
      }
    }
    pages_.cache().forget(ids);
  }
  has_retired_ = !retired_.empty();
  return retired_.size() < waiting;
}

bool Generations::sweep(bool thorough) {
  if (!forget_released() && !thorough) {
    return false;
  }
  std::atomic<bool> erased = false;
  parallel_for(pages_.shard_count(), thorough ? core_count() : 1, [&](std::size_t index) {
    const auto shard = static_cast<ShardId>(index);
    std::vector<PageNumber> still_read;
    for (const Retired& retired : retired_) {
      still_read.insert(still_read.end(), retired.pages[index].begin(), retired.pages[index].end());
    }
    std::ranges::sort(still_read);
    for (const std::vector<PageNumber>& batch :
         pages_.ledger(shard).worth_erasing(still_read, thorough)) {
      pages_.erase(shard, batch);
      erased = true;
    }
  });
  return erased;
}

}  // namespace ostraca::storage
