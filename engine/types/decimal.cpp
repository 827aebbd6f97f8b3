#include "types/decimal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "types/number_text.h"
#include "types/value_errors.h"

namespace ostraca {
namespace decimal {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<Int128, kMaxDecimalDigits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) {
    powers[i] = powers[i - 1] * 10;
  }
  return powers;
}();

int sign(Int128 value) {
  return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0);
}

Int128 magnitude(Int128 value) {
  return value < 0 ? -value : value;
}

/// What to add to a truncated result whose dropped part had the sign `direction`.
int adjustment(int direction, bool at_least_half, Rounding rounding) {
  switch (rounding) {
    case Rounding::HalfAwayFromZero:
      return at_least_half ? direction : 0;
    case Rounding::Floor:
      return std::min(direction, 0);
    case Rounding::Ceiling:
      return std::max(direction, 0);
    default:
      return 0;
  }
}

Decimal shortest(double value) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific)
          .ptr;
  const NumberText number = NumberText::parse({text.data(), end}).value();
  return {number.units(number.scale()).value(), number.scale()};
}

}  // namespace

DataType widest_type(int scale) {
  return {Type::Decimal, kMaxDecimalDigits,
          static_cast<std::uint8_t>(std::clamp(scale, 0, kMaxDecimalDigits))};
}

Int128 power_of_ten(int exponent) {
  return kPowersOfTen[exponent];
}

bool fits(Int128 units, int digits) {
  return -kPowersOfTen[digits] < units && units < kPowersOfTen[digits];
}

Decimal from_number(ValueView number) {
  switch (number.type()) {
    case Type::Decimal:
      return number.decimal();
    case Type::Double:
      return shortest(number.real());
    default:
      return {number.integer(), 0};
  }
}

double to_double(const Decimal& value) {
  // Within these bounds both operands are exact, so the quotient is rounded only once.
  constexpr int kExactDigits = 15;
  if (fits(value.units, kExactDigits) && value.scale >= 0 && value.scale <= kExactDigits) {
    return static_cast<double>(static_cast<std::int64_t>(value.units)) /
           static_cast<double>(static_cast<std::int64_t>(kPowersOfTen[value.scale]));
  }
  const std::string text = fmt::format("{}e{}", value.units, -value.scale);
  return NumberText::parse(text).value().real();
}

std::optional<Int128> rescale(const Decimal& value, int scale, Rounding rounding) {
  const int added = scale - value.scale;
  if (added == 0 || value.units == 0) {
    return value.units;
  }
  if (added < -kMaxDecimalDigits) {
    return adjustment(sign(value.units), false, rounding);
  }
  if (added < 0) {
    return divide_units(value.units, kPowersOfTen[-added], rounding);
  }
  if (added > kMaxDecimalDigits || !fits(value.units, kMaxDecimalDigits - added)) {
    return std::nullopt;
  }
  return value.units * kPowersOfTen[added];
}

Int128 divide_units(Int128 dividend, Int128 divisor, Rounding rounding) {
  const Int128 quotient = dividend / divisor;
  const Int128 remainder = dividend - quotient * divisor;
  const bool at_least_half = magnitude(remainder) >= magnitude(divisor) - magnitude(remainder);
  return quotient + adjustment(sign(remainder) * sign(divisor), at_least_half, rounding);
}

int compare(const Decimal& left, const Decimal& right) {
  if (left.scale > right.scale) {
    return -compare(right, left);
  }
  const std::optional<Int128> units = rescale(left, right.scale);
  if (!units) {
    return sign(left.units);
  }
  return (*units > right.units ? 1 : 0) - (*units < right.units ? 1 : 0);
}

}  // namespace decimal

Decimal Decimal::parse(std::string_view text) {
  const std::optional<NumberText> number = NumberText::parse(text);
  if (!number) {
    fail_conversion(text, "DECIMAL");
  }
  const std::optional<Decimal> value = number->exact();
  if (!value) {
    fail_range(text, "DECIMAL");
  }
  return *value;
}

std::string Decimal::to_string() const {
  if (scale < 0 || scale > kMaxDecimalDigits) {
    return fmt::format("{}e{}", units, -std::int64_t{scale});
  }
  std::string text = fmt::format("{:0{}}", units, scale + (units < 0 ? 2 : 1));
  if (scale > 0) {
    text.insert(text.size() - scale, 1, '.');
  }
  return text;
}

bool operator==(const Decimal& left, const Decimal& right) {
  return decimal::compare(left, right) == 0;
}

}  // namespace ostraca
