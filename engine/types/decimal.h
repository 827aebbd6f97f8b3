#pragma once

#include <cstdint>
#include <optional>

#include "ostraca/value.h"
#include "types/data_type.h"
#include "types/limits.h"

namespace ostraca::decimal {

/// The digits that a quotient or an average keeps beyond those of its dividend.
inline constexpr int kQuotientDigits = 6;

enum class Rounding { HalfAwayFromZero, TowardZero, Floor, Ceiling };

/// The DECIMAL of the greatest precision, with `scale` brought into the valid range.
DataType widest_type(int scale);

/// `exponent` is 0 to 38.
Int128 power_of_ten(int exponent);

/// Whether `units` has at most `digits` digits.
bool fits(Int128 units, int digits = kMaxDecimalDigits);

/// A BIGINT or a DECIMAL exactly, or the shortest decimal that reads back as a DOUBLE. The scale of
/// the latter may be negative or above 38, which the functions of this file accept.
Decimal from_number(ValueView number);

/// The nearest DOUBLE, or an infinity.
double to_double(const Decimal& value);

/// The units of `value` at another scale, or nothing if they need more than 38 digits.
std::optional<Int128> rescale(const Decimal& value, int scale,
                              Rounding rounding = Rounding::HalfAwayFromZero);

Int128 divide_units(Int128 dividend, Int128 divisor, Rounding rounding);

/// Negative, zero or positive.
int compare(const Decimal& left, const Decimal& right);

}  // namespace ostraca::decimal
