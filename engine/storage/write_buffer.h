#pragma once

#include <array>
#include <optional>
#include <vector>

#include "storage/buffer_tree.h"
#include "storage/memory_budget.h"

namespace ostraca::storage {

/// Owns the memory of buffer trees and edits them. One writer at a time; readers need no lock.
///
/// An edit copies each node that it touches, once, so trees from earlier edits never change. A tree
/// of another buffer can be edited too: that is how a transaction sees its own writes.
class WriteBuffer {
 public:
  explicit WriteBuffer(MemoryBudget& budget) : charge_(budget) {}

  std::size_t bytes() const { return arena_.bytes_used(); }

  const Change* store(ChangeKind kind, std::string_view key, std::string_view value) {
    charge_.set(bytes());
    return Change::create(arena_, kind, key, value);
  }

  /// `stamp` differs from that of every node that must be left as it is.
  void begin_edit(std::uint64_t stamp) {
    stamp_ = stamp;
    replaced_.clear();
  }
  void apply(BufferTree& tree, const Change* change);

  /// The nodes that the current edit has copied or dropped.
  std::vector<const BufferNode*> take_replaced() { return std::exchange(replaced_, {}); }

  /// Reuses a replaced node of this buffer that no snapshot can reach any more.
  void recycle(const BufferNode* node) {
    free_[node->level > 0 ? 1 : 0].push_back(const_cast<BufferNode*>(node));
  }

 private:
  std::optional<BufferTree> apply_below(BufferTree& tree, const Change* change, std::uint64_t head);
  std::optional<BufferTree> apply_to_leaf(BufferTree& tree, const Change* change,
                                          std::uint64_t head);

  template <class Node>
  Node* allocate(std::uint32_t level);
  template <class Node>
  Node* writable(BufferTree& tree);
  template <class Node, class Payload>
  std::optional<BufferTree> insert(BufferTree& tree, std::size_t position, std::uint64_t head,
                                   const Change* change, Payload payload);
  template <class Node>
  void remove(BufferTree& tree, std::size_t position);

  Arena arena_;
  Charge charge_;
  std::uint64_t stamp_ = 0;
  std::vector<const BufferNode*> replaced_;
  std::array<std::vector<BufferNode*>, 2> free_;  ///< Leaves, then branches.
};

}  // namespace ostraca::storage
