#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ostraca/table.h"
#include "ostraca/value.h"

// A workload's one table, described once so that every peer keeps the same indexes and totals.

namespace ostraca::bench {

/// A position in `Schema::fields`.
using FieldNumber = std::size_t;

/// The primary key is always the first field.
inline constexpr FieldNumber kKeyField = 0;

/// A BIGINT, TEXT, TIMESTAMP or DECIMAL(12,2) that is never NULL.
struct Field {
  std::string name;
  Type type;
};

struct IndexTerm {
  FieldNumber field;
  Direction direction = Direction::Ascending;
};

struct Index {
  std::string name;
  std::vector<IndexTerm> terms;
  /// An equality on the first term finds a small part of the table. DuckDB has a use for no other.
  bool selective = false;
};

struct GroupTerm {
  FieldNumber field;
  bool by_day = false;
};

/// What a peer keeps by hand in place of a view: a row count and a sum for each group.
struct Total {
  std::string name;
  std::vector<GroupTerm> groups;
  FieldNumber summed;
  bool ranked = false;  ///< Also indexed by the sum, largest first.
};

struct Schema {
  std::string table;
  std::string ostraca_sql;
  std::vector<Field> fields;
  std::vector<Index> indexes;
  std::vector<Total> totals;
  /// The field whose gene the key carries. Such keys also arrive in ascending order.
  std::optional<FieldNumber> gene;
};

inline constexpr std::int64_t kMicrosecondsPerDay = 86'400'000'000;

/// How engines without decimals and timestamps hold them: in cents and in microseconds.
inline std::int64_t integer_of(ValueView value) {
  return value.type() == Type::Decimal ? static_cast<std::int64_t>(value.decimal().units)
                                       : value.integer();
}

}  // namespace ostraca::bench
