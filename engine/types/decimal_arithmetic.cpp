#include "types/decimal_arithmetic.h"

#include <boost/multiprecision/cpp_int.hpp>

#include "types/decimal.h"

namespace ostraca::decimal {
namespace {

// The largest intermediate is a dividend of 38 digits shifted by 44 more.
using Wide = boost::multiprecision::int512_t;

Wide shifted(Wide units, int digits) {
  for (int i = 0; i < digits; ++i) {
    units *= 10;
  }
  return units;
}

Wide widen(const Decimal& value, int scale) {
  return shifted(Wide(value.units), scale - value.scale);
}

std::optional<Int128> narrow(const Wide& units) {
  if (abs(units) >= Wide(power_of_ten(kMaxDecimalDigits))) {
    return std::nullopt;
  }
  return static_cast<Int128>(units);
}

std::optional<Int128> rounded_quotient(const Wide& dividend, const Wide& divisor) {
  const Wide magnitude = (2 * abs(dividend) + abs(divisor)) / (2 * abs(divisor));
  return narrow(magnitude * (dividend.sign() * divisor.sign()));
}

}  // namespace

std::optional<Int128> add(const Decimal& left, const Decimal& right, int scale) {
  const std::optional<Int128> first = rescale(left, scale);
  const std::optional<Int128> second = rescale(right, scale);
  Int128 sum = 0;
  if (first && second && !__builtin_add_overflow(*first, *second, &sum) && fits(sum)) {
    return sum;
  }
  return narrow(widen(left, scale) + widen(right, scale));
}

std::optional<Int128> remainder(const Decimal& left, const Decimal& right, int scale) {
  const std::optional<Int128> dividend = rescale(left, scale);
  const std::optional<Int128> divisor = rescale(right, scale);
  if (dividend && divisor) {
    return *dividend % *divisor;
  }
  return narrow(widen(left, scale) % widen(right, scale));
}

std::optional<Int128> multiply(const Decimal& left, const Decimal& right, int scale) {
  const int product_scale = left.scale + right.scale;
  Int128 product = 0;
  if (!__builtin_mul_overflow(left.units, right.units, &product) && fits(product)) {
    return rescale({product, product_scale}, scale);
  }
  return rounded_quotient(Wide(left.units) * Wide(right.units), shifted(1, product_scale - scale));
}

std::optional<Int128> divide(const Decimal& left, const Decimal& right, int scale) {
  const int dividend_scale = scale + right.scale;
  if (const std::optional<Int128> dividend = rescale(left, dividend_scale)) {
    return divide_units(*dividend, right.units, Rounding::HalfAwayFromZero);
  }
  return rounded_quotient(widen(left, dividend_scale), Wide(right.units));
}

std::optional<Int128> mean(const IntegerSum& sum, int sum_scale, std::int64_t count, int scale) {
  if (const std::optional<Int128> units = sum.narrow(); units && fits(*units)) {
    return divide({*units, sum_scale}, {count, 0}, scale);
  }
  const Wide high(static_cast<std::int64_t>(sum.total[2]));
  const Wide total = high * (Wide(1) << 128) + Wide(sum.low());
  return rounded_quotient(shifted(total, scale - sum_scale), Wide(count));
}

}  // namespace ostraca::decimal
