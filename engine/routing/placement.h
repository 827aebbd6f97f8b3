#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ostraca/value.h"
#include "types/ids.h"

namespace ostraca::routing {

inline constexpr std::size_t kSlots = 1024;

/// The slot of some encoded key fields. Frozen, so equal values meet on one shard in every table.
Slot slot_of_key(std::string_view ascending_fields);

/// Which shard holds each slot.
struct SlotMap {
  std::vector<ShardId> shards;

  static SlotMap spread_over(std::size_t shard_count);
  ShardId operator[](Slot slot) const { return shards[raw(slot)]; }
};

/// Stored in the catalog by number: add new methods at the end.
enum class Method : std::uint8_t {
  Hash,
  Gene,         ///< As Hash, and the generated key carries the slot.
  GeneLowBits,  ///< As Gene, but the slot is the shard key's low bits.
  Periods,      ///< Ranges of one DATE or TIMESTAMP, all of one length, take the slots in turn.
};

/// How the rows or entries of one structure map to slots.
struct Placement {
  Method method = Method::Hash;
  std::vector<std::uint32_t> columns;
  std::int64_t epoch_ms = 0;  ///< Of gene IDs.
  std::int64_t period = 0;    ///< In the units of the column.
  Slot first_slot{};          ///< Of the period that starts 1970, and of NULL.

  bool has_gene() const { return method == Method::Gene || method == Method::GeneLowBits; }
  Slot slot_of(const ValueView* row) const;
  /// From the shard key, encoded ascending.
  Slot slot_of(std::string_view shard_key) const;
};

}  // namespace ostraca::routing
