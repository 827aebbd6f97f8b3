#pragma once

#include <cstdint>
#include <optional>

#include "ostraca/value.h"
#include "types/exact_sum.h"

// Each function returns the units of the result at `scale`, rounded half away from zero, or nothing
// if they need more than 38 digits. Intermediate results never overflow. Divisors are not zero.

namespace ostraca::decimal {

/// `scale` is the larger scale of the operands.
std::optional<Int128> add(const Decimal& left, const Decimal& right, int scale);
std::optional<Int128> remainder(const Decimal& left, const Decimal& right, int scale);

/// `scale` is at most the sum of the operands' scales.
std::optional<Int128> multiply(const Decimal& left, const Decimal& right, int scale);

/// `scale` is at least the dividend's.
std::optional<Int128> divide(const Decimal& left, const Decimal& right, int scale);
std::optional<Int128> mean(const IntegerSum& sum, int sum_scale, std::int64_t count, int scale);

}  // namespace ostraca::decimal
