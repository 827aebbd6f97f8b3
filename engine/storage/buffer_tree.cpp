#include "storage/buffer_tree.h"

#include "storage/threads.h"
#include "types/bytes.h"

namespace ostraca::storage {
namespace {

const BufferTree& child_of(const BufferNode* node, std::size_t position) {
  return static_cast<const BufferBranch*>(node)->payloads[position];
}

}  // namespace

std::size_t BufferNode::position_for(std::string_view key, std::uint64_t head) const {
  const std::size_t skipped = level > 0 ? 1 : 0;
  std::size_t low = skipped + count_below(heads.data() + skipped, count - skipped, head);
  std::size_t high = low;
  while (high < count && heads[high] == head) {
    ++high;
  }
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    if (compare_bytes(changes[middle]->key(), key) < static_cast<int>(skipped)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low - skipped;
}

const Change* BufferTree::find(std::string_view key) const {
  BufferSearch search{key, node, nullptr};
  find_all({&search, 1});
  return search.change;
}

void find_all(std::span<BufferSearch> searches) {
  for (bool descending = true; std::exchange(descending, false);) {
    for (BufferSearch& search : searches) {
      const BufferNode* node = std::exchange(search.node, nullptr);
      if (node == nullptr) {
        continue;
      }
      const std::uint64_t head = head_of(search.key);
      const std::size_t position = node->position_for(search.key, head);
      if (node->level > 0) {
        search.node = child_of(node, position).node;
        prefetch_lines(search.node, offsetof(BufferNode, changes));
        descending = true;
      } else if (position < node->count && node->heads[position] == head &&
                 node->changes[position]->key() == search.key) {
        search.change = node->changes[position];
      }
    }
  }
}

const Change* BufferTree::at(std::uint32_t position) const {
  const BufferNode* inside = node;
  while (inside->level > 0) {
    std::size_t child = 0;
    for (; position >= child_of(inside, child).size; ++child) {
      position -= child_of(inside, child).size;
    }
    inside = child_of(inside, child).node;
  }
  return inside->changes[position];
}

BufferTree::Rank BufferTree::rank(std::string_view key) const {
  const std::uint64_t head = head_of(key);
  Rank rank;
  for (const BufferNode* at = node; at != nullptr;) {
    const std::size_t position = at->position_for(key, head);
    for (std::size_t i = 0; i < position; ++i) {
      rank.position += at->level > 0 ? child_of(at, i).size : 1;
      rank.weight +=
          at->level > 0 ? child_of(at, i).weight : static_cast<const BufferLeaf*>(at)->payloads[i];
    }
    at = at->level > 0 ? child_of(at, position).node : nullptr;
  }
  return rank;
}

void BufferCursor::seek(const BufferTree& tree, std::string_view key, bool backward) {
  change_ = nullptr;
  if (tree.empty()) {
    return;
  }
  backward_ = backward;
  top_ = tree.node->level;
  const std::uint64_t head = head_of(key);
  for (const BufferNode* node = tree.node;;
       node = child_of(node, path_[node->level].position).node) {
    path_[node->level] = {node, node->position_for(key, head)};
    if (node->level == 0) {
      break;
    }
  }
  path_[0].position -= backward ? 1 : 0;
  settle();
}

void BufferCursor::advance() {
  path_[0].position += backward_ ? -1 : 1;
  settle();
}

// Moves to the neighbouring leaf if the position has left this one.
void BufferCursor::settle() {
  std::uint32_t level = 0;
  while (path_[level].position >= path_[level].node->count) {
    if (++level > top_) {
      change_ = nullptr;
      return;
    }
    path_[level].position += backward_ ? -1 : 1;
  }
  for (; level > 0; --level) {
    const BufferNode* child = child_of(path_[level].node, path_[level].position).node;
    path_[level - 1] = {child, backward_ ? child->count - 1 : 0};
  }
  const Step& leaf = path_[0];
  change_ = leaf.node->changes[leaf.position];
  if (const std::size_t ahead = leaf.position + (backward_ ? -3 : 3); ahead < leaf.node->count) {
    __builtin_prefetch(leaf.node->changes[ahead]);
  }
}

bool BufferStream::next(Item& item) {
  const Change* change = cursor_.change();
  if (change == nullptr) {
    return false;
  }
  item = {change->key(), change->value(), cursor_.weight(), change->erases()};
  cursor_.advance();
  return true;
}

}  // namespace ostraca::storage
