#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "storage/change.h"

// Changes that are not yet on disk wait in a copy-on-write B-tree for each partition. A snapshot is
// a root, so readers take no lock and check no version. Each subtree knows its weight, the number
// of entries that it adds to the layers below, so counts and ranks are exact in every snapshot.

namespace ostraca::storage {

inline constexpr std::size_t kBufferFanout = 32;

struct BufferNode {
  std::uint64_t stamp = 0;  ///< Of the edit that made it, the only one that may change it.
  std::uint32_t count = 0;
  std::uint32_t level = 0;
  std::array<std::uint64_t, kBufferFanout> heads;  ///< `head_of` each key.
  /// In a leaf, the changes. Above, the key that each child starts at; the first is not looked at.
  std::array<const Change*, kBufferFanout> changes;

  /// In a leaf, the number of keys below `key`. Above, the child that covers it.
  std::size_t position_for(std::string_view key, std::uint64_t head) const;
};

/// A whole tree, or a subtree as its parent sees it.
struct BufferTree {
  const BufferNode* node = nullptr;
  std::uint32_t size = 0;
  std::int32_t weight = 0;

  bool empty() const { return node == nullptr; }
  const Change* find(std::string_view key) const;
  const Change* at(std::uint32_t position) const;

  struct Rank {
    std::uint32_t position = 0;
    std::int32_t weight = 0;
  };
  /// The number and the weight of the changes below `key`.
  Rank rank(std::string_view key) const;
};

struct BufferLeaf : BufferNode {
  /// The net weight of all changes to each key, of which the leaf holds the last.
  std::array<std::int8_t, kBufferFanout> payloads;
};

struct BufferBranch : BufferNode {
  std::array<BufferTree, kBufferFanout> payloads;
};

struct BufferSearch {
  std::string_view key;
  const BufferNode* node;  ///< A root, or null for no search.
  const Change* change;    ///< Set if the key is found.
};

/// The searches wait for memory together, not in turn.
void find_all(std::span<BufferSearch> searches);

/// Walks a tree in one direction.
class BufferCursor {
 public:
  /// Moves to the first key from `key` on or, going backward, to the last key below it.
  void seek(const BufferTree& tree, std::string_view key, bool backward);
  void advance();

  /// Null past the end.
  const Change* change() const { return change_; }
  int weight() const {
    return static_cast<const BufferLeaf*>(path_[0].node)->payloads[path_[0].position];
  }

 private:
  static constexpr std::size_t kMaxHeight = 12;

  void settle();

  struct Step {
    const BufferNode* node;
    std::size_t position;  ///< Wraps around when it falls off the front.
  };

  const Change* change_ = nullptr;
  std::uint32_t top_ = 0;
  bool backward_ = false;
  std::array<Step, kMaxHeight> path_;  ///< By level.
};

/// A whole tree as the input of a checkpoint.
class BufferStream final : public ChangeStream {
 public:
  explicit BufferStream(const BufferTree& tree) { cursor_.seek(tree, {}, false); }
  bool next(Item& item) override;

 private:
  BufferCursor cursor_;
};

}  // namespace ostraca::storage
