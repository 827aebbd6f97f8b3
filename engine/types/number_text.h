#pragma once

#include <optional>
#include <string_view>

#include "ostraca/value.h"

namespace ostraca {

/// A number as written, such as " -12.50e3", before any digit is lost. Borrows the text.
class NumberText {
 public:
  static std::optional<NumberText> parse(std::string_view text);

  /// The place of the last written digit: 2 for "1.50", -3 for "7e3".
  int scale() const { return static_cast<int>(fraction_.size()) - exponent_; }

  /// Whether every digit past `scale` is zero.
  bool is_exact_at(int scale) const;

  /// The number times 10^scale, truncated. Nothing if that has more than 38 digits.
  std::optional<Int128> units(int scale) const;

  /// As `units`, but rounded half away from zero.
  std::optional<Int128> rounded_units(int scale) const;

  /// The number as a DECIMAL, at its written scale where that is valid. Nothing if none holds it.
  std::optional<Decimal> exact() const;

  /// The nearest DOUBLE, or an infinity.
  double real() const;

  /// The first of BIGINT, DECIMAL and DOUBLE that holds the number; the last may be an infinity.
  ValueView value() const;

 private:
  int digit_count() const { return static_cast<int>(whole_.size() + fraction_.size()); }
  int digits_up_to(int scale) const { return digit_count() + scale - this->scale(); }

  /// Counts from the first written digit, and is zero outside the written ones.
  int digit(int index) const;

  std::string_view unsigned_text_;
  std::string_view whole_;
  std::string_view fraction_;
  int exponent_ = 0;
  bool negative_ = false;
};

}  // namespace ostraca
