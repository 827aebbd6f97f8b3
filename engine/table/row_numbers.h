#pragma once

#include <cstdint>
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
  Slot slot{};
  std::string_view key;

  void encode(std::string& value) const { value.assign(bytes_of(slot)).append(key); }
  static RowPointer decode(std::string_view value) {
    return {load<Slot>(value.data()), value.substr(sizeof(Slot))};
  }
};

}  // namespace ostraca::table
