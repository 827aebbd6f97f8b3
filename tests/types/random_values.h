#pragma once

#include <cmath>
#include <random>

#include "types/shorthand.h"

namespace ostraca::test {

inline constexpr std::array kStoredTypes{kBoolean,
                                         kBigInt,
                                         kDouble,
                                         kMoney,
                                         DataType{Type::Decimal, 38, 9},
                                         kText,
                                         DataType{Type::Blob},
                                         kDate,
                                         kTimestamp};

/// Mostly near the powers of two, where an encoding changes its length.
inline Int128 random_integer(std::mt19937_64& random, int bits) {
  const Int128 power = Int128{1} << random() % bits;
  const Int128 wide = Int128{static_cast<std::int64_t>(random() >> 1)} << 64 | random();
  const Int128 magnitude = random() % 2 == 0 ? wide % (2 * power) : 2 * power - 1 - random() % 2;
  const Int128 number = std::min<Int128>(magnitude + random() % 2, (Int128{1} << bits) - 1);
  return random() % 2 == 0 ? number : ~number;
}

inline double random_double(std::mt19937_64& random) {
  using DoubleLimits = std::numeric_limits<double>;
  const std::array edges{0.0, DoubleLimits::denorm_min(), DoubleLimits::min(), 1.0,
                         DoubleLimits::max()};
  const auto any = std::bit_cast<double>(random());
  const double number = std::isfinite(any) && random() % 2 == 0 ? any : edges[random() % 5];
  return random() % 2 == 0 ? number : -number;
}

inline Value random_value(std::mt19937_64& random, const DataType& type) {
  if (random() % 10 == 0) {
    return {};
  }
  switch (type.kind) {
    case Type::Boolean:
      return random() % 2 == 0;
    case Type::Double:
      return random_double(random);
    case Type::Decimal:
      return Decimal{random_integer(random, type.precision > 18 ? 126 : 39), type.scale};
    case Type::Text:
    case Type::Blob: {
      // Bytes that end a field or stand for others, and lengths around that of a length byte.
      constexpr std::string_view kBytes("\0\1\2a\x7F\x80\xFD\xFE\xFF", 9);
      std::string bytes(random() % 8 == 0 ? 250 + random() % 8 : random() % 4, '\0');
      std::ranges::generate(bytes, [&] { return kBytes[random() % kBytes.size()]; });
      return ValueView(type.kind, bytes);
    }
    default:
      return ValueView(type.kind, static_cast<std::int64_t>(random_integer(random, 63)));
  }
}

}  // namespace ostraca::test
