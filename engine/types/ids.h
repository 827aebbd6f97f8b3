#pragma once

#include <cstdint>
#include <type_traits>

namespace ostraca {

enum class ShardId : std::uint16_t {};

/// One of the 1,024 units of placement. Rows point to slots, and only the catalog knows their
/// shards.
enum class Slot : std::uint16_t {};

/// An ordered set of entries: a table's rows, an index, a view's groups. Never reused.
enum class StructureId : std::uint32_t {};

/// A position in the one commit order, counted from 1.
enum class CommitNumber : std::uint64_t {};

template <class Id>
requires std::is_enum_v<Id>
constexpr auto raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

template <class Id>
requires std::is_enum_v<Id>
constexpr Id successor(Id id) {
  return static_cast<Id>(raw(id) + 1);
}

/// The part of one structure that one shard holds.
struct PartitionId {
  StructureId structure{};
  ShardId shard{};

  std::uint64_t packed() const { return std::uint64_t{raw(structure)} << 16 | raw(shard); }
  bool operator==(const PartitionId&) const = default;
};

}  // namespace ostraca
