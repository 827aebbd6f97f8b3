#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "storage/page_store.h"

// A partition on disk is an immutable counted tree. Its leaves are runs: pages of sorted entries.
// Above them is the directory: pages that map each child's first key to a `Child`.
//
// Rewriting a run for each scattered change would be costly, so a few changes to a run are stored
// as a patch instead, packed into a page with those of its neighbours. Loading applies the patch,
// and readers only ever see plain runs.

namespace ostraca::storage {

struct Child {
  std::uint64_t entries_before = 0;  ///< Under the earlier children of the same parent.
  PageNumber cached_as = 0;          ///< `page.number`, unless the run has a patch.
  PageRef page;
  PageRef patch;

  static Child of(PageRef page) { return {0, page.number, page, {}}; }
  static Child decode(std::string_view value);
  void encode(std::string& value) const;

  // A descent needs only these two fields.
  static std::uint64_t entries_before_in(std::string_view value) {
    return load<std::uint64_t>(value.data());
  }
  static PageNumber cached_as_in(std::string_view value) {
    return load<PageNumber>(value.data() + 8);
  }
};

struct TreeRoot {
  PageRef page;
  std::uint64_t entries = 0;
  std::uint32_t height = 0;  ///< The levels of the directory.

  friend void transfer(Archive& archive, TreeRoot& root) {
    archive(root.page, root.entries, root.height);
  }
};

/// A run, with the position of its first entry in the tree.
struct Run {
  PagePin page;
  std::uint64_t first = 0;
};

/// Reads one tree. Cheap to copy.
class Tree {
 public:
  Tree(PageStore& pages, ShardId shard, const TreeRoot& root)
      : pages_(&pages), root_(&root), shard_(shard) {}

  std::uint64_t entries() const { return root_->entries; }
  std::uint32_t height() const { return root_->height; }
  ShardId shard() const { return shard_; }

  // The tree must not be empty for these.
  Run run_for(std::string_view key) const;
  Run run_at(std::uint64_t position) const;
  /// The run that `run_for` would return, if the directory above it is cached.
  std::optional<PageId> peek_run_for(std::string_view key, const PageCache::Visit& visit) const;

  /// The number of keys below `key`.
  std::uint64_t rank(std::string_view key) const;

  /// The page of a directory's child, with its patch applied.
  PagePin load_child(const Page& parent, std::size_t position) const;
  /// The packed changes that patch a directory's child, and the page that holds them.
  std::string_view patch_of(const Page& parent, std::size_t position, PagePin& holder) const;

  /// Calls `visit(PageNumber)` for each page, stored or patched. Reads only the directory.
  void for_each_page(const std::function<void(PageNumber)>& visit) const;

 private:
  template <class Choose>
  Run descend(const Choose& choose) const;

  PageStore* pages_;
  const TreeRoot* root_;
  ShardId shard_;
};

}  // namespace ostraca::storage
