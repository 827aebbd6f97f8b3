#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "routing/placement.h"
#include "types/bytes.h"
#include "types/key.h"

// Bitmaps name rows by dense numbers, counted out for each table in the order of insertion. A row
// keeps its number when it changes key or shard. `Table::numbers` leads from a number to its row.

namespace ostraca::table {

/// Neighbouring numbers share a slot, so a commit's new rows append to one shard.
inline Slot slot_of_number(std::uint64_t number) {
  constexpr std::uint64_t kNumbersPerSlot = 4096;
  return static_cast<Slot>(number / kNumbersPerSlot % routing::kSlots);
}

inline std::string key_of_number(std::uint64_t number) {
  std::string key;
  append_key(key, number);
  return key;
}

/// The value of an entry of `Table::numbers`.
struct RowPointer {
  std::optional<Slot> away;  ///< The row's slot, unless that is its key's home.
  std::string_view key;

  // No key begins with the byte that marks a slot.
  void encode(std::string& value) const {
    (away ? value.assign(kAfterKeys).append(bytes_of(*away)) : value.erase()).append(key);
  }
  static RowPointer decode(std::string_view value) {
    if (!value.starts_with(kAfterKeys)) {
      return {std::nullopt, value};
    }
    return {load<Slot>(&value[1]), value.substr(1 + sizeof(Slot))};
  }
};

}  // namespace ostraca::table
