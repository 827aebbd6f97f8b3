#pragma once

#include <deque>
#include <string>
#include <vector>

#include "storage/tree.h"

namespace ostraca::storage {

inline constexpr std::size_t kRunBytes = 5120;

/// A finished page on its way into a parent.
struct Subtree {
  std::string fence;  ///< At most its first key, and above every key before it.
  std::uint64_t entries = 0;
  Child child;
  PackedEntries patch;  ///< A run's patch, which is stored when its parent is.
};

/// Builds a tree from left to right out of new entries and existing subtrees.
class TreeBuilder {
 public:
  TreeBuilder(PageStore& pages, ShardId shard, bool caches_runs)
      : pages_(pages), shard_(shard), caches_runs_(caches_runs) {}

  void add(std::string_view key, std::string_view value);
  void add_packed(std::string_view entries);
  /// `level` is 0 for a run.
  void add_subtree(std::uint32_t level, Subtree subtree);

  TreeRoot finish();

 private:
  void write_runs(bool all);
  void write_directories(std::uint32_t level, bool all);
  void write_directory(std::uint32_t level, std::size_t children);
  void write_patches(std::size_t children);
  void push(std::uint32_t level, Subtree subtree);
  Subtree write_page(PageKind kind, std::string_view packed, std::size_t count,
                     std::uint64_t entries);

  struct Level {
    std::deque<Subtree> waiting;
    std::size_t bytes = 0;
  };

  PageStore& pages_;
  const ShardId shard_;
  const bool caches_runs_;
  PackedEntries entries_;
  std::deque<Level> levels_;
};

}  // namespace ostraca::storage
