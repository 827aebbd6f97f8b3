#include "types/exact_sum.h"

#include <bit>
#include <cmath>

namespace ostraca {
namespace {

constexpr int kFractionBits = 52;
constexpr int kExponentMask = 0x7ff;
constexpr int kUnitExponent = -1074;

}  // namespace

void IntegerSum::add(Int128 value, std::int64_t times) {
  limbs::add(total, Int128{static_cast<std::uint64_t>(value)} * times, 0);
  limbs::add(total, (value >> 64) * times, 64);
}

std::optional<Int128> IntegerSum::narrow() const {
  const auto value = static_cast<Int128>(low());
  if (static_cast<std::int64_t>(total[2]) != (value < 0 ? -1 : 0)) {
    return std::nullopt;
  }
  return value;
}

void DoubleSum::add(double value, std::int64_t times) {
  constexpr std::int64_t kImplicitBit = std::int64_t{1} << kFractionBits;
  const auto bits = std::bit_cast<std::int64_t>(value);
  std::int64_t significand = bits & (kImplicitBit - 1);
  int shift = static_cast<int>(bits >> kFractionBits) & kExponentMask;
  if (shift != 0) {  // Not subnormal.
    significand |= kImplicitBit;
    --shift;
  }
  limbs::add(total, Int128{bits < 0 ? -significand : significand} * times, shift);
}

double DoubleSum::rounded() const {
  return limbs::to_double(total, kUnitExponent);
}

double DoubleSum::mean(std::int64_t count) const {
  const auto divisor = static_cast<double>(count);
  const double sum = rounded();
  if (std::isfinite(sum)) {
    return sum / divisor;
  }
  // The mean fits even though the sum does not.
  constexpr int kHeadroomBits = 64;
  const double reduced = limbs::to_double(total, kUnitExponent - kHeadroomBits);
  return std::ldexp(reduced / divisor, kHeadroomBits);
}

}  // namespace ostraca
