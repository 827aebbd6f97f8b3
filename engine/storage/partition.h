#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <span>

#include "storage/version.h"
#include "types/limits.h"

namespace ostraca::storage {

/// What a statement has cost so far.
struct Work {
  std::uint64_t entries_read = 0;
  std::bitset<kMaxShards> shards;
};

/// The value of an entry. It stays valid while this object and the version live.
struct Found {
  std::string_view value;
  PagePin pin;
};

/// One partition in one version: its buffers over its tree. Borrows from the version.
struct Partition {
  std::array<BufferTree, 2> buffers;  ///< Newest first.
  Tree tree;
  Work* work;

  /// True only if it has no entries, and not always then.
  bool is_blank() const { return tree.entries() == 0 && buffers[0].empty() && buffers[1].empty(); }
  bool get(std::string_view key, Found& found) const;
  std::uint64_t count() const;
};

/// One structure in one version, on all shards.
class Structure {
 public:
  Structure(const Version& version, StructureId id, PageStore& pages, Work& work)
      : active_(version.active.trees.find(id)),
        frozen_(version.frozen ? version.frozen->trees.find(id) : nullptr),
        roots_(version.generation->roots.find(id)),
        pages_(&pages),
        work_(&work) {}

  /// Counts the shard as read.
  Partition on(ShardId shard) const {
    work_->shards[raw(shard)] = true;
    return peek(shard);
  }

  /// For estimates, which do not count as reading the shard.
  Partition peek(ShardId shard) const {
    static constexpr TreeRoot kEmpty{};
    const std::size_t i = raw(shard);
    return {{active_ != nullptr ? active_[i] : BufferTree(),
             frozen_ != nullptr ? frozen_[i] : BufferTree()},
            Tree(*pages_, shard, roots_ != nullptr ? roots_[i] : kEmpty),
            work_};
  }

  struct Lookup {
    ShardId shard{};
    std::string_view key;
    bool exists = false;
    Found found;
  };

  /// As `get` for each, but the lookups wait for memory together rather than in turn.
  void get_all(std::span<Lookup> lookups) const;

 private:
  const BufferTree* active_;
  const BufferTree* frozen_;
  const TreeRoot* roots_;
  PageStore* pages_;
  Work* work_;
};

}  // namespace ostraca::storage
