#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/arena.h"
#include "types/data_type.h"

// The one order-preserving encoding, for storage, sorts, merges, cursor tokens and range bounds.
//
// A key is its fields one after another. No field is a prefix of another of its type, and none
// begins with 0xFF, so `prefix + kAfterKeys` comes right after every key that starts with those
// fields.

namespace ostraca {

inline constexpr std::string_view kAfterKeys = "\xFF";

/// Marks a field that a decoder steps over.
inline constexpr std::uint32_t kSkipField = UINT32_MAX;

/// One field of a key or a record, and its position in the row that it comes from or goes to.
struct Field {
  std::uint32_t column = kSkipField;
  DataType type;
  bool descending = false;

  bool operator==(const Field&) const = default;
};

/// The keys from `low` up to, but without, `high`.
struct KeyRange {
  std::string low;
  std::string high{kAfterKeys};

  static KeyRange with_prefix(std::string_view prefix) {
    return {std::string(prefix), std::string(prefix).append(kAfterKeys)};
  }
  bool empty() const { return low >= high; }
};

/// Values that share a field must share a type, a decimal's scale included.
void append_key(std::string& key, const ValueView& value, bool descending = false);
void append_key(std::string& key, std::span<const Field> fields, const ValueView* row);

/// Removes the first field from `key`. Text borrows from the key or from `arena`.
ValueView take_key_field(std::string_view& key, const Field& field, Arena& arena);
void decode_key(std::string_view key, std::span<const Field> fields, ValueView* row, Arena& arena);

/// The value of a key that is one ascending BIGINT.
std::int64_t decode_integer_key(std::string_view key);

/// Removes the first field from `key` and returns its bytes.
std::string_view take_key_bytes(std::string_view& key, bool descending);

bool is_null_field(std::string_view field, bool descending);

/// Appends encoded fields with their direction reversed.
void append_inverted(std::string& key, std::string_view fields);

}  // namespace ostraca
