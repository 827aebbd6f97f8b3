#pragma once

#include <vector>

#include "query/query.h"

// What a condition says about one column, as ranges of that column's encoded values. Under
// three-valued logic NOT is no complement, so each function takes the truth value that is wanted.

namespace ostraca::query {

/// What is known before the parameters are.
struct Restriction {
  enum Shape { Anything, Ranges, Points };

  Shape shape = Anything;
  std::size_t points = 0;  ///< At most this many.
  bool exact = false;      ///< The ranges say all that the condition does.

  bool is_single() const { return shape == Points && points == 1; }
};

Restriction restriction_of(const Expr& condition, std::uint32_t column, bool truth = true);
Restriction restriction_of(const Conditions& conditions, std::uint32_t column);

/// Ascending and disjoint. A point is the range of the keys that start with it.
using ValueRanges = std::vector<KeyRange>;

/// Covers every value of the field with which the condition can be `truth`.
ValueRanges ranges_of(const Expr& condition, const Field& field, const Scope& scope,
                      bool truth = true);
ValueRanges ranges_of(const Conditions& conditions, const Field& field, const Scope& scope);

/// The other side of `column = operand`, if that reads no column.
const Expr* equal_operand(const Expr& condition, std::uint32_t column);

}  // namespace ostraca::query
