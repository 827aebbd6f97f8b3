#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "types/limbs.h"

namespace ostraca {

/// A sum of BIGINT values or of DECIMAL units, with room for 2^63 of the largest.
struct IntegerSum {
  void add(Int128 value) {
    const auto addend = static_cast<limbs::UInt128>(value);
    const limbs::UInt128 sum = low() + addend;
    total[0] = static_cast<std::uint64_t>(sum);
    total[1] = static_cast<std::uint64_t>(sum >> 64);
    total[2] += (sum < addend ? 1 : 0) - (value < 0 ? 1 : 0);
  }
  void add(Int128 value, std::int64_t times);

  /// The total, if it fits in 128 bits.
  std::optional<Int128> narrow() const;

  limbs::UInt128 low() const { return (limbs::UInt128{total[1]} << 64) | total[0]; }

  std::array<std::uint64_t, 3> total{};
};

/// A sum of DOUBLE values that rounds only when it is read: a fixed-point number whose unit is the
/// smallest DOUBLE.
struct DoubleSum {
  void add(double value, std::int64_t times);

  /// Correctly rounded; an infinity when the total is too large.
  double rounded() const;
  double mean(std::int64_t count) const;

  std::array<std::uint64_t, limbs::kMaxLimbs> total{};
};

}  // namespace ostraca
