#include "types/number_text.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "types/decimal.h"
#include "types/limits.h"
#include "types/text_scanner.h"

namespace ostraca {
namespace {

// Past any digit of the longest text, yet small enough for positions to stay within an int.
constexpr std::int64_t kMaxExponent = 1'000'000'000;

int saturated_exponent(std::string_view digits) {
  std::int64_t exponent = 0;
  for (const char digit : digits) {
    exponent = std::min(exponent * 10 + (digit - '0'), kMaxExponent);
  }
  return static_cast<int>(exponent);
}

}  // namespace

std::optional<NumberText> NumberText::parse(std::string_view text) {
  TextScanner scanner(text);
  NumberText number;
  number.negative_ = scanner.sign() < 0;
  number.unsigned_text_ = scanner.rest();
  number.whole_ = scanner.digits();
  if (scanner.accept('.')) {
    number.fraction_ = scanner.digits();
  }
  if (scanner.accept('e') || scanner.accept('E')) {
    const int sign = scanner.sign() < 0 ? -1 : 1;
    const std::string_view digits = scanner.digits();
    if (digits.empty()) {
      return std::nullopt;
    }
    number.exponent_ = sign * saturated_exponent(digits);
  }
  if (!scanner.at_end() || text.size() > kMaxStatementBytes || number.digit_count() == 0) {
    return std::nullopt;
  }
  return number;
}

int NumberText::digit(int index) const {
  if (index < 0 || index >= digit_count()) {
    return 0;
  }
  const auto at = static_cast<std::size_t>(index);
  return (at < whole_.size() ? whole_[at] : fraction_[at - whole_.size()]) - '0';
}

bool NumberText::is_exact_at(int scale) const {
  for (int i = std::max(digits_up_to(scale), 0); i < digit_count(); ++i) {
    if (digit(i) != 0) {
      return false;
    }
  }
  return true;
}

std::optional<Int128> NumberText::units(int scale) const {
  const Int128 full = decimal::power_of_ten(kMaxDecimalDigits - 1);
  const int written = std::min(digits_up_to(scale), digit_count());
  Int128 units = 0;
  for (int i = 0; i < written; ++i) {
    if (units >= full) {
      return std::nullopt;
    }
    units = units * 10 + digit(i);
  }
  return decimal::rescale({negative_ ? -units : units, std::min(scale, this->scale())}, scale);
}

std::optional<Int128> NumberText::rounded_units(int scale) const {
  const std::optional<Int128> truncated = units(scale);
  if (!truncated || digit(digits_up_to(scale)) < 5) {
    return truncated;
  }
  const Int128 rounded = *truncated + (negative_ ? -1 : 1);
  return decimal::fits(rounded) ? std::optional(rounded) : std::nullopt;
}

std::optional<Decimal> NumberText::exact() const {
  for (int at = std::clamp(scale(), 0, kMaxDecimalDigits); at >= 0 && is_exact_at(at); --at) {
    if (const std::optional<Int128> found = units(at)) {
      return Decimal{*found, at};
    }
  }
  return std::nullopt;
}

double NumberText::real() const {
  double magnitude = 0;
  const char* begin = unsigned_text_.data();
  if (std::from_chars(begin, begin + unsigned_text_.size(), magnitude).ec != std::errc()) {
    const bool too_small = units(0).has_value();
    magnitude = too_small ? 0 : std::numeric_limits<double>::infinity();
  }
  return negative_ ? -magnitude : magnitude;
}

ValueView NumberText::value() const {
  const std::optional<Decimal> number = exact();
  if (!number) {
    return real();
  }
  const auto integer = static_cast<std::int64_t>(number->units);
  return number->scale == 0 && integer == number->units ? ValueView(integer) : ValueView(*number);
}

}  // namespace ostraca
