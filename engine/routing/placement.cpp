#include "routing/placement.h"

#include "types/hash.h"
#include "types/key.h"

namespace ostraca::routing {

Slot slot_of_key(std::string_view ascending_fields) {
  return static_cast<Slot>(hash_bytes(ascending_fields) % kSlots);
}

SlotMap SlotMap::spread_over(std::size_t shard_count) {
  SlotMap map;
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    map.shards.push_back(static_cast<ShardId>(slot % shard_count));
  }
  return map;
}

Slot Placement::slot_of(const ValueView* row) const {
  std::string key;
  for (const std::uint32_t column : columns) {
    append_key(key, row[column]);
  }
  return slot_of(key);
}

Slot Placement::slot_of(std::string_view shard_key) const {
  if (method == Method::Hash || method == Method::Gene) {
    return slot_of_key(shard_key);
  }
  const std::int64_t key = is_null_field(shard_key, false) ? 0 : decode_integer_key(shard_key);
  const std::int64_t slot = method == Method::Periods ? raw(first_slot) + key / period : key;
  return static_cast<Slot>(static_cast<std::uint64_t>(slot) % kSlots);
}

}  // namespace ostraca::routing
