#pragma once

#include <cstdint>
#include <memory>

#include "types/aggregate.h"
#include "types/exact_sum.h"

namespace ostraca {

/// The running state of one aggregate over one group. Sums are exact, DOUBLE included, so the
/// result does not depend on the order of the values or on what was added and removed before. Every
/// call takes the same `Aggregate`.
class Accumulator {
 public:
  /// Adds `value` `times` times. COUNT, SUM and AVG take a negative `times` to remove it again.
  void add(const Aggregate& aggregate, const ValueView& value, std::int64_t times = 1);

  /// Adds everything that another accumulator saw, given its `partial`.
  void merge(const Aggregate& aggregate, ValueView partial);

  /// The exact state as one value: a compact BLOB for SUM and AVG, otherwise the result itself.
  ValueView partial(const Aggregate& aggregate, Arena& arena) const;

  /// Throws when the total overflows its type. Text borrows from this accumulator.
  ValueView result(const Aggregate& aggregate) const;

 private:
  void add_to_sum(ValueView value, std::int64_t times);
  void offer_extreme(AggregateKind kind, ValueView value);
  bool merge_sum(const Aggregate& aggregate, std::string_view partial);
  std::optional<ValueView> total(const Aggregate& aggregate) const;
  DoubleSum& double_sum();

  std::int64_t count_ = 0;
  IntegerSum integer_sum_;
  // On the heap and made on first use, so that the many groups that need neither stay small.
  std::unique_ptr<DoubleSum> double_sum_;
  std::unique_ptr<Value> extreme_;
};

inline void Accumulator::add(const Aggregate& aggregate, const ValueView& value,
                             std::int64_t times) {
  if (value.is_null()) {
    return;
  }
  if (aggregate.is_extreme()) {
    offer_extreme(aggregate.kind, value);
    return;
  }
  count_ += times;
  if (aggregate.kind == AggregateKind::Count) {
    return;
  }
  if (value.type() == Type::BigInt) {
    integer_sum_.add(Int128{value.integer()} * times);
  } else if (value.type() == Type::Decimal && times == 1) {
    integer_sum_.add(value.decimal().units);
  } else {
    add_to_sum(value, times);
  }
}

}  // namespace ostraca
