#pragma once

#include <cstdint>

#include "types/aggregate.h"

namespace ostraca {

/// The running state of one aggregate over one group. Sums are exact, DOUBLE included, so the
/// result does not depend on the order of the values or on what was added and removed before. Every
/// call takes the same `Aggregate`.
class Accumulator {
 public:
  /// Adds `value` `times` times. COUNT, SUM and AVG take a negative `times` to remove it again.
  void add(const Aggregate& aggregate, ValueView value, std::int64_t times = 1);

  /// Adds everything that another accumulator saw, given its `partial`.
  void merge(const Aggregate& aggregate, ValueView partial);

  /// The exact state as one value: a compact BLOB for SUM and AVG, otherwise the result itself.
  ValueView partial(const Aggregate& aggregate, Arena& arena) const;

  /// Throws when the total overflows its type. Text borrows from this accumulator.
  ValueView result(const Aggregate& aggregate) const;
};

}  // namespace ostraca
