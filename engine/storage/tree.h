#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <functional>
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

/// A place in a tree: before the entry at `position` of a run, or after its last.
struct Spot {
  PagePin run;
  std::uint64_t run_start = 0;  ///< The number of entries in the runs before.
  std::size_t position = 0;

  std::uint64_t rank() const { return run_start + position; }
};

class Seeks;

/// Reads one tree. Cheap to copy.
class Tree {
 public:
  Tree(PageStore& pages, ShardId shard, const TreeRoot& root)
      : pages_(&pages), root_(&root), shard_(shard) {}

  std::uint64_t entries() const { return root_->entries; }
  std::uint32_t height() const { return root_->height; }
  ShardId shard() const { return shard_; }

  /// No run if the tree is empty.
  Spot seek(std::string_view key) const;
  /// The same for many, in any trees of one database. They wait for memory together, not in turn.
  static void seek_all(Seeks& seeks);
  /// `position` is below `entries`.
  Spot at(std::uint64_t position) const {
    const char* unused = nullptr;
    return at(position, 0, unused);
  }
  /// Also tells where the run after or before that one lies, if it knows. Only to prefetch from.
  Spot at(std::uint64_t position, int direction, const char*& neighbour) const;

  PagePin load_root() const;
  /// The page of a child of the directory at `level`, with its patch applied.
  PagePin load_child(const Page& parent, std::uint32_t level, std::size_t position) const;
  /// The packed changes that patch a directory's child, and the page that holds them.
  std::string_view patch_of(const Page& parent, std::size_t position, PagePin& holder) const;

  /// Calls `visit(PageNumber)` for each page, stored or patched. Reads only the directory.
  void for_each_page(const std::function<void(PageNumber)>& visit) const;

 private:
  template <class Choose>
  Spot descend(const Choose& choose) const;
  const Page* find_root(const PageCache::Visit& visit) const {
    return visit.find(page_id(shard_, root_->page.number));
  }
  const Page* find_child(const PageCache::Visit& visit, const Page& parent,
                         std::size_t position) const;

  PageStore* pages_;
  const TreeRoot* root_;
  ShardId shard_;
};

/// A search for the place of a key in a tree.
struct Seek {
  Tree tree;
  std::string_view key;
  Spot spot;
};

/// More than this gain nothing from waiting together.
inline constexpr std::size_t kMostSeeks = 32;

class Seeks : public boost::container::static_vector<Seek, kMostSeeks> {
 public:
  void add(const Tree& tree, std::string_view key) { push_back({tree, key}); }
  bool full() const { return size() == kMostSeeks; }
};

}  // namespace ostraca::storage
