#include "types/compare.h"

#include <cmath>
#include <limits>

#include "types/decimal.h"
#include "types/number.h"
#include "types/temporal.h"

namespace ostraca {
namespace {

template <class T>
int order(const T& left, const T& right) {
  return (left > right ? 1 : 0) - (left < right ? 1 : 0);
}

/// Neither type holds all values of the other, so the whole parts are compared as integers.
int compare_integer_with_double(std::int64_t integer, double real) {
  if (real >= kBigIntEnd || real < -kBigIntEnd) {
    return real > 0 ? -1 : 1;
  }
  const auto whole = static_cast<std::int64_t>(real);
  return integer != whole ? order(integer, whole) : order(static_cast<double>(whole), real);
}

int compare_decimal_with_double(const Decimal& exact, double real) {
  // Rounding keeps order, so the costly shortest form is needed only for a tie.
  const int rough = order(decimal::to_double(exact), real);
  return rough != 0 ? rough : decimal::compare(exact, decimal::from_number(real));
}

[[gnu::noinline]] int compare_mixed(ValueView left, ValueView right) {
  if (left.is_null() || right.is_null()) {
    return left.is_null() ? -1 : 1;
  }
  if (temporal::is_temporal(left.type())) {
    return order(temporal::to_timestamp(left), temporal::to_timestamp(right));
  }
  if (left.type() == Type::Double) {
    return -compare_mixed(right, left);
  }
  if (right.type() != Type::Double) {
    return decimal::compare(decimal::from_number(left), decimal::from_number(right));
  }
  return left.type() == Type::Decimal ? compare_decimal_with_double(left.decimal(), right.real())
                                      : compare_integer_with_double(left.integer(), right.real());
}

/// `floor` is the greatest value of its type that is not above `value`.
Fit fit_above(ValueView floor, ValueView value) {
  return {compare(floor, value) == 0 ? Fit::Kind::Exact : Fit::Kind::JustAbove, floor};
}

Fit fit_double(ValueView value) {
  double floor = real_of(value);
  if (compare(floor, value) > 0) {
    floor = std::nextafter(floor, -std::numeric_limits<double>::infinity());
  }
  return fit_above(floor == 0 ? 0.0 : floor, value);
}

Int128 floor_units(ValueView value, int scale) {
  return decimal::rescale(decimal::from_number(value), scale, decimal::Rounding::Floor).value();
}

/// Nothing if the value lies between the type's `least` and `greatest`.
std::optional<Fit> fit_outside(ValueView value, ValueView least, ValueView greatest) {
  if (compare(value, least) < 0) {
    return Fit{Fit::Kind::BelowAll};
  }
  if (compare(value, greatest) > 0) {
    return Fit{Fit::Kind::AboveAll};
  }
  return std::nullopt;
}

Fit fit_bigint(ValueView value) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (const std::optional<Fit> outside = fit_outside(value, Limits::min(), Limits::max())) {
    return *outside;
  }
  const std::int64_t floor = value.type() == Type::Double
                                 ? static_cast<std::int64_t>(std::floor(value.real()))
                                 : static_cast<std::int64_t>(floor_units(value, 0));
  return fit_above(floor, value);
}

Fit fit_decimal(ValueView value, const DataType& type) {
  const Int128 most = decimal::power_of_ten(type.precision) - 1;
  if (const std::optional<Fit> outside =
          fit_outside(value, Decimal{-most, type.scale}, Decimal{most, type.scale})) {
    return *outside;
  }
  return fit_above(Decimal{floor_units(value, type.scale), type.scale}, value);
}

Fit fit_date(ValueView value) {
  if (const std::optional<Fit> outside =
          fit_outside(value, {Type::Date, temporal::kFirstDay}, {Type::Date, temporal::kLastDay})) {
    return *outside;
  }
  return fit_above(temporal::day_of(temporal::to_timestamp(value)), value);
}

}  // namespace

int compare(ValueView left, ValueView right) {
  if (left.type() != right.type()) {
    return compare_mixed(left, right);
  }
  switch (left.type()) {
    case Type::Null:
      return 0;
    case Type::Double:
      return order(left.real(), right.real());
    case Type::Decimal:
      return left.decimal().scale == right.decimal().scale
                 ? order(left.decimal().units, right.decimal().units)
                 : decimal::compare(left.decimal(), right.decimal());
    case Type::Text:
    case Type::Blob:
      return order(left.bytes().compare(right.bytes()), 0);
    default:
      return order(left.integer(), right.integer());
  }
}

Fit fit(ValueView value, const DataType& type) {
  if (type.kind == Type::Decimal) {
    return fit_decimal(value, type);
  }
  if (type.kind == Type::Double) {
    return fit_double(value);
  }
  if (type.kind == value.type()) {
    return {Fit::Kind::Exact, value};
  }
  if (type.kind == Type::BigInt) {
    return fit_bigint(value);
  }
  if (type.kind == Type::Date) {
    return fit_date(value);
  }
  return {Fit::Kind::Exact, temporal::to_timestamp(value)};
}

}  // namespace ostraca
