#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "ostraca/value.h"
#include "types/decimal.h"

namespace ostraca {

/// 2^63: the whole DOUBLE values in [-kBigIntEnd, kBigIntEnd) are exactly those that fit BIGINT.
inline constexpr double kBigIntEnd = 0x1p63;

/// The DOUBLE nearest to any number.
inline double real_of(ValueView number) {
  switch (number.type()) {
    case Type::Double:
      return number.real();
    case Type::Decimal:
      return decimal::to_double(number.decimal());
    default:
      return static_cast<double>(number.integer());
  }
}

// Each of these turns a computed number into a value, or into nothing if it is out of range.

/// Never -0.0, so that equal values have equal bits.
inline std::optional<ValueView> checked_double(double real) {
  if (!std::isfinite(real)) {
    return std::nullopt;
  }
  return ValueView(real == 0 ? 0.0 : real);
}

inline std::optional<ValueView> checked_bigint(std::optional<Int128> units) {
  if (!units || *units != static_cast<std::int64_t>(*units)) {
    return std::nullopt;
  }
  return ValueView(static_cast<std::int64_t>(*units));
}

/// `type` is BIGINT or a DECIMAL.
inline std::optional<ValueView> checked_units(std::optional<Int128> units, const DataType& type) {
  if (type.kind == Type::BigInt) {
    return checked_bigint(units);
  }
  if (!units || !decimal::fits(*units, type.precision)) {
    return std::nullopt;
  }
  return ValueView(Decimal{*units, type.scale});
}

}  // namespace ostraca
