#include "types/accumulator.h"

#include <array>

#include "types/compare.h"
#include "types/decimal_arithmetic.h"
#include "types/fail.h"
#include "types/number.h"

// The partial of SUM and AVG is the count of values and then their sum, each as `limbs::encode`
// writes it. The sum is in units of the argument's scale, or of the smallest DOUBLE.

namespace ostraca {
namespace {

bool sums_doubles(const Aggregate& aggregate) {
  return aggregate.argument.type.kind == Type::Double;
}

[[noreturn]] void fail_damaged(const Aggregate& aggregate) {
  fail(ErrorCode::Damaged, "the stored state of a {} is damaged", aggregate_name(aggregate.kind));
}

}  // namespace

DoubleSum& Accumulator::double_sum() {
  if (!double_sum_) {
    double_sum_ = std::make_unique<DoubleSum>();
  }
  return *double_sum_;
}

void Accumulator::add_to_sum(ValueView value, std::int64_t times) {
  if (value.type() == Type::Double) {
    double_sum().add(value.real(), times);
  } else {
    integer_sum_.add(value.decimal().units, times);
  }
}

void Accumulator::offer_extreme(AggregateKind kind, ValueView value) {
  if (!extreme_) {
    extreme_ = std::make_unique<Value>(value);
    return;
  }
  const int order = compare(value, *extreme_);
  if (kind == AggregateKind::Min ? order < 0 : order > 0) {
    *extreme_ = value;
  }
}

bool Accumulator::merge_sum(const Aggregate& aggregate, std::string_view partial) {
  std::array count = {static_cast<std::uint64_t>(count_)};
  const limbs::Limbs sum =
      sums_doubles(aggregate) ? limbs::Limbs(double_sum().total) : limbs::Limbs(integer_sum_.total);
  if (!limbs::add_encoded(count, partial) || !limbs::add_encoded(sum, partial)) {
    return false;
  }
  count_ = static_cast<std::int64_t>(count[0]);
  return partial.empty();
}

void Accumulator::merge(const Aggregate& aggregate, ValueView partial) {
  bool is_intact = false;
  if (aggregate.is_sum()) {
    is_intact = partial.type() == Type::Blob && merge_sum(aggregate, partial.bytes());
  } else if (aggregate.kind == AggregateKind::Count) {
    is_intact = partial.type() == Type::BigInt &&
                !__builtin_add_overflow(count_, partial.integer(), &count_);
  } else if (partial.is_null() || partial.type() == aggregate.type.kind) {
    add(aggregate, partial);
    is_intact = true;
  }
  if (!is_intact) {
    fail_damaged(aggregate);
  }
}

ValueView Accumulator::partial(const Aggregate& aggregate, Arena& arena) const {
  if (!aggregate.is_sum()) {
    return arena.keep(result(aggregate));
  }
  std::string bytes;
  limbs::encode(std::array{static_cast<std::uint64_t>(count_)}, bytes);
  // Zero has one encoding whatever its width, so a DOUBLE sum that was never made needs no case.
  if (double_sum_) {
    limbs::encode(double_sum_->total, bytes);
  } else {
    limbs::encode(integer_sum_.total, bytes);
  }
  return {Type::Blob, arena.copy(bytes)};
}

std::optional<ValueView> Accumulator::total(const Aggregate& aggregate) const {
  const bool is_mean = aggregate.kind == AggregateKind::Avg;
  const DataType& type = aggregate.type;
  if (double_sum_) {
    return checked_double(is_mean ? double_sum_->mean(count_) : double_sum_->rounded());
  }
  if (!is_mean) {
    return checked_units(integer_sum_.narrow(), type);
  }
  if (type.kind == Type::Double) {
    return checked_double(limbs::to_double(integer_sum_.total, 0) / static_cast<double>(count_));
  }
  const int sum_scale = aggregate.argument.type.scale;
  return checked_units(decimal::mean(integer_sum_, sum_scale, count_, type.scale), type);
}

ValueView Accumulator::result(const Aggregate& aggregate) const {
  if (aggregate.kind == AggregateKind::Count) {
    return count_;
  }
  if (!aggregate.is_sum()) {
    return extreme_ ? extreme_->view() : ValueView();
  }
  if (count_ == 0) {
    return {};
  }
  const std::optional<ValueView> value = total(aggregate);
  if (!value) {
    fail(ErrorCode::Overflow, "{} overflows {}", aggregate_name(aggregate.kind),
         aggregate.type.to_string());
  }
  return *value;
}

}  // namespace ostraca
