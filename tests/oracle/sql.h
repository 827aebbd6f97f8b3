#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "ostraca/value.h"

namespace ostraca::oracle {

/// A piece of SQL in both dialects. Only Ostraca's has parameters.
///
/// SQLite holds a BOOLEAN as 0 or 1, a DECIMAL as a REAL, and a DATE or TIMESTAMP as its text.
struct Sql {
  Sql() = default;
  Sql(const char* both) : ours(both), theirs(both) {}
  Sql(const std::string& both) : ours(both), theirs(both) {}
  Sql(std::string for_ostraca, std::string for_sqlite, std::vector<Value> values = {})
      : ours(std::move(for_ostraca)), theirs(std::move(for_sqlite)), arguments(std::move(values)) {}

  bool empty() const { return ours.empty(); }
  Sql& operator+=(const Sql& more);

  /// Ostraca's text and its arguments.
  std::string to_string() const;

  std::string ours;
  std::string theirs;
  std::vector<Value> arguments;
};

Sql operator+(Sql left, const Sql& right);

/// Puts the parts in place of the pattern's `{}`, in order.
Sql fill(const Sql& pattern, std::initializer_list<Sql> parts);

/// Leaves out empty parts.
Sql join(const std::vector<Sql>& parts, const char* separator = ", ");

/// Such as " WHERE " and its condition, or nothing if the body is empty.
Sql clause(const char* opening, const Sql& body);

Sql literal(const Value& value);
Sql parameter(const Value& value);

}  // namespace ostraca::oracle
