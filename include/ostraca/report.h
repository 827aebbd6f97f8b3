#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "ostraca/value.h"

// What a statement reports beside its rows.

namespace ostraca {

struct Column {
  std::string name;
  Type type = Type::Null;
  std::string declared_type;  ///< The SQL spelling, such as "DECIMAL(12,2)".
};

/// What a statement did.
struct Outcome {
  std::uint64_t changed = 0;                  ///< Each table row counts once.
  std::optional<std::int64_t> generated_key;  ///< Of the last row that was given one.
};

/// What a statement has cost so far.
struct Stats {
  std::uint64_t rows = 0;
  std::uint64_t changed = 0;
  std::size_t shards = 0;  ///< Read or written.
  /// Every row, index entry, view group, counter and bitmap chunk visited, cached or not.
  std::uint64_t entries_read = 0;
};

}  // namespace ostraca
