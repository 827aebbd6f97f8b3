#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "storage/change.h"
#include "types/bytes.h"

namespace ostraca::storage {

/// The last value of each counter that hands out IDs, named by the structure that it numbers.
using SequenceValues = std::map<StructureId, std::uint64_t>;

/// One commit as the log holds it. Each change names its shard and is final, totals included, so
/// replaying needs no schema and reads nothing.
struct CommitRecord {
  CommitNumber commit{};
  Timestamp time;
  std::optional<std::string_view> metadata;  ///< The whole catalog, if the commit changed it.
  SequenceValues sequences;
  std::string_view changes;

  static std::string encode_changes(std::span<const PlacedChange> changes);

  /// Calls `visit(PartitionId, ChangeKind, key, value)` for each of `changes`.
  template <class Visit>
  static void for_each_change(std::string_view changes, const Visit& visit);

  void encode(std::string& out) const;
  /// Borrows from the reader's bytes.
  static CommitRecord decode(ByteReader& in);
};

template <class Visit>
void CommitRecord::for_each_change(std::string_view changes, const Visit& visit) {
  for (ByteReader in(changes); !in.at_end();) {
    const auto structure = static_cast<StructureId>(in.varint());
    const std::uint64_t shard_and_kind = in.varint();
    const std::string_view key = in.sized();
    visit(PartitionId{structure, static_cast<ShardId>(shard_and_kind / 3)},
          static_cast<ChangeKind>(shard_and_kind % 3), key, in.sized());
  }
}

}  // namespace ostraca::storage
