#include "storage/write_buffer.h"

#include "storage/threads.h"
#include "types/bytes.h"

namespace ostraca::storage {
namespace {

template <class Node>
void move_items(Node& to, std::size_t at, const Node& from, std::size_t first, std::size_t count) {
  std::memmove(to.heads.data() + at, from.heads.data() + first, count * sizeof(std::uint64_t));
  std::memmove(to.changes.data() + at, from.changes.data() + first, count * sizeof(void*));
  std::memmove(to.payloads.data() + at, from.payloads.data() + first,
               count * sizeof(to.payloads[0]));
}

BufferTree summarise(const BufferLeaf& leaf) {
  BufferTree tree{&leaf, leaf.count, 0};
  for (std::size_t i = 0; i < leaf.count; ++i) {
    tree.weight += leaf.payloads[i];
  }
  return tree;
}

BufferTree summarise(const BufferBranch& branch) {
  BufferTree tree{&branch, 0, 0};
  for (std::size_t i = 0; i < branch.count; ++i) {
    tree.size += branch.payloads[i].size;
    tree.weight += branch.payloads[i].weight;
  }
  return tree;
}

}  // namespace

template <class Node>
Node* WriteBuffer::allocate(std::uint32_t level) {
  std::vector<BufferNode*>& unused = free_[level > 0 ? 1 : 0];
  Node* node = nullptr;
  if (unused.empty()) {
    node = new (arena_.allocate(sizeof(Node))) Node;
  } else {
    node = static_cast<Node*>(unused.back());
    unused.pop_back();
  }
  node->stamp = stamp_;
  node->count = 0;
  node->level = level;
  return node;
}

template <class Node>
Node* WriteBuffer::writable(BufferTree& tree) {
  const auto* old = static_cast<const Node*>(tree.node);
  if (old->stamp == stamp_) {
    return const_cast<Node*>(old);
  }
  Node* copy = allocate<Node>(old->level);
  copy->count = old->count;
  move_items(*copy, 0, *old, 0, old->count);
  replaced_.push_back(old);
  tree.node = copy;
  return copy;
}

// The totals of `tree` already include the new item. Returns the right half if the node splits.
template <class Node, class Payload>
std::optional<BufferTree> WriteBuffer::insert(BufferTree& tree, std::size_t position,
                                              std::uint64_t head, const Change* change,
                                              Payload payload) {
  Node* left = writable<Node>(tree);
  Node* right = nullptr;
  Node* target = left;
  if (left->count == kBufferFanout) {
    // Keys that arrive in order, either way, leave full leaves behind them.
    const bool at_edge = left->level == 0 && position % kBufferFanout == 0;
    const std::size_t kept = at_edge ? std::min(position, kBufferFanout - 1) : kBufferFanout / 2;
    right = allocate<Node>(left->level);
    right->count = static_cast<std::uint32_t>(kBufferFanout - kept);
    left->count = static_cast<std::uint32_t>(kept);
    move_items(*right, 0, *left, kept, right->count);
    if (position > kept) {
      target = right;
      position -= kept;
    }
  }
  move_items(*target, position + 1, *target, position, target->count++ - position);
  target->heads[position] = head;
  target->changes[position] = change;
  target->payloads[position] = payload;
  if (right == nullptr) {
    return std::nullopt;
  }
  tree = summarise(*left);
  return summarise(*right);
}

// Nodes are dropped when empty but never merged: a buffer does not live long.
template <class Node>
void WriteBuffer::remove(BufferTree& tree, std::size_t position) {
  Node* node = writable<Node>(tree);
  move_items(*node, position, *node, position + 1, --node->count - position);
  if (node->count == 0) {
    replaced_.push_back(node);
    tree = {};
  }
}

void WriteBuffer::apply(BufferTree& tree, const Change* change) {
  if (tree.empty()) {
    tree.node = allocate<BufferLeaf>(0);
  }
  if (const std::optional<BufferTree> right = apply_below(tree, change, head_of(change->key()))) {
    auto* root = allocate<BufferBranch>(tree.node->level + 1);
    for (const BufferTree& half : {tree, *right}) {
      root->heads[root->count] = half.node->heads[0];
      root->changes[root->count] = half.node->changes[0];
      root->payloads[root->count++] = half;
    }
    tree = summarise(*root);
  }
}

std::optional<BufferTree> WriteBuffer::apply_below(BufferTree& tree, const Change* change,
                                                   std::uint64_t head) {
  if (tree.node->level == 0) {
    return apply_to_leaf(tree, change, head);
  }
  auto* branch = writable<BufferBranch>(tree);
  const std::size_t position = branch->position_for(change->key(), head);
  BufferTree& child = branch->payloads[position];
  // Whatever happens to the node next, its lines will be wanted.
  prefetch_lines(child.node, sizeof(BufferLeaf));
  tree.size -= child.size;
  const std::optional<BufferTree> right = apply_below(child, change, head);
  tree.size += child.size + (right ? right->size : 0);
  tree.weight += weight_of(change->kind());
  if (right) {
    return insert<BufferBranch>(tree, position + 1, right->node->heads[0], right->node->changes[0],
                                *right);
  }
  if (child.empty()) {
    remove<BufferBranch>(tree, position);
  }
  return std::nullopt;
}

std::optional<BufferTree> WriteBuffer::apply_to_leaf(BufferTree& tree, const Change* change,
                                                     std::uint64_t head) {
  auto* leaf = writable<BufferLeaf>(tree);
  const std::size_t position = leaf->position_for(change->key(), head);
  const auto weight = static_cast<std::int8_t>(weight_of(change->kind()));
  tree.weight += weight;
  if (position == leaf->count || leaf->heads[position] != head ||
      leaf->changes[position]->key() != change->key()) {
    ++tree.size;
    return insert<BufferLeaf>(tree, position, head, change, weight);
  }
  leaf->changes[position] = change;
  leaf->payloads[position] = static_cast<std::int8_t>(leaf->payloads[position] + weight);
  // A key that came and went within one buffer leaves no tombstone for scans to step over.
  if (change->erases() && leaf->payloads[position] == 0) {
    --tree.size;
    remove<BufferLeaf>(tree, position);
  }
  return std::nullopt;
}

}  // namespace ostraca::storage
