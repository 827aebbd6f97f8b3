#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "types/expression.h"

namespace ostraca {

/// Stored in the catalog by number: add new kinds at the end.
enum class AggregateKind : std::uint8_t { Count, Sum, Avg, Min, Max };

/// A bound aggregate call. It ignores NULL arguments; `COUNT(*)` counts the constant TRUE.
struct Aggregate {
  AggregateKind kind = AggregateKind::Count;
  Expr argument;
  bool distinct = false;  ///< The caller adds each value once.
  DataType type;

  bool counts_rows() const {
    return kind == AggregateKind::Count && !distinct && argument == count_rows().argument;
  }
  static const Aggregate& count_rows();

  bool is_extreme() const { return kind == AggregateKind::Min || kind == AggregateKind::Max; }
  bool ignores_repeats() const { return distinct || is_extreme(); }
  bool is_sum() const { return kind == AggregateKind::Sum || kind == AggregateKind::Avg; }

  bool operator==(const Aggregate&) const = default;
};

std::optional<AggregateKind> find_aggregate(std::string_view name);
std::string_view aggregate_name(AggregateKind kind);

/// Checks the argument's type and works out the result's. `COUNT(1)` becomes `COUNT(*)`, and MIN
/// and MAX drop DISTINCT, so that equal aggregates compare equal.
Aggregate make_aggregate(AggregateKind kind, Expr argument, bool distinct);

/// SQL text, as `describe` gives for an expression.
std::string describe(const Aggregate& aggregate, std::span<const std::string> columns);

}  // namespace ostraca
