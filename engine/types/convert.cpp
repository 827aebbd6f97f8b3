#include "types/convert.h"

#include <cmath>

#include "types/decimal.h"
#include "types/fail.h"
#include "types/number.h"
#include "types/number_text.h"
#include "types/temporal.h"
#include "types/text_scanner.h"
#include "types/utf8.h"
#include "types/value_errors.h"
#include "types/value_text.h"

namespace ostraca {
namespace {

/// What happens to the fraction of a number that becomes BIGINT, and to the time of day of a
/// timestamp that becomes DATE.
enum class Excess { Refuse, Truncate };

[[noreturn]] void refuse(ValueView value, const DataType& type) {
  fail_conversion(value, type.to_string());
}

ValueView in_range(std::optional<ValueView> result, ValueView value, const DataType& type) {
  if (!result) {
    fail_range(value, type.to_string());
  }
  return *result;
}

ValueView to_boolean(ValueView value, const DataType& type) {
  if (value.type() != Type::Text) {
    if (value.integer() != 0 && value.integer() != 1) {
      refuse(value, type);
    }
    return value.integer() == 1;
  }
  const std::string word = utf8::to_lower(TextScanner(value.bytes()).rest());
  if (word == "true" || word == "t" || word == "1") {
    return true;
  }
  if (word == "false" || word == "f" || word == "0") {
    return false;
  }
  refuse(value, type);
}

ValueView text_to_number(ValueView value, const DataType& type, Excess excess) {
  const std::optional<NumberText> number = NumberText::parse(value.bytes());
  if (!number) {
    refuse(value, type);
  }
  if (type.kind == Type::Double) {
    return in_range(checked_double(number->real()), value, type);
  }
  if (type.kind == Type::Decimal) {
    return in_range(checked_units(number->rounded_units(type.scale), type), value, type);
  }
  if (excess == Excess::Refuse && !number->is_exact_at(0)) {
    refuse(value, type);
  }
  return in_range(checked_bigint(number->units(0)), value, type);
}

ValueView number_to_bigint(ValueView value, const DataType& type, Excess excess) {
  if (value.type() == Type::BigInt) {
    return value;
  }
  std::optional<Int128> whole;
  bool exact = true;
  if (value.type() == Type::Decimal) {
    whole = decimal::rescale(value.decimal(), 0, decimal::Rounding::TowardZero);
    exact = !whole || Decimal{*whole, 0} == value.decimal();
  } else if (std::abs(value.real()) <= kBigIntEnd) {
    whole = static_cast<Int128>(value.real());
    exact = std::trunc(value.real()) == value.real();
  }
  if (excess == Excess::Refuse && !exact) {
    refuse(value, type);
  }
  return in_range(checked_bigint(whole), value, type);
}

ValueView to_number(ValueView value, const DataType& type, Excess excess) {
  if (value.type() == Type::Text) {
    return text_to_number(value, type, excess);
  }
  if (type.kind == Type::BigInt) {
    return number_to_bigint(value, type, excess);
  }
  if (type.kind == Type::Double) {
    return in_range(checked_double(real_of(value)), value, type);
  }
  const std::optional<Int128> units = decimal::rescale(decimal::from_number(value), type.scale);
  return in_range(checked_units(units, type), value, type);
}

ValueView to_temporal(ValueView value, const DataType& type, Excess excess) {
  const std::optional<Timestamp> time =
      value.type() == Type::Text ? temporal::parse(value.bytes()) : temporal::to_timestamp(value);
  if (!time) {
    refuse(value, type);
  }
  if (!temporal::in_range(*time)) {
    fail_range(value, type.to_string());
  }
  if (type.kind == Type::Timestamp) {
    return *time;
  }
  const Date date = temporal::day_of(*time);
  if (excess == Excess::Refuse && date != *time) {
    fail_conversion(value, "DATE, which has no time of day");
  }
  return date;
}

ValueView to_text(ValueView value, const DataType& type) {
  const std::string_view text = value.bytes();
  if (type.max_chars != 0 && text.size() > type.max_chars &&
      utf8::count_chars(text) > type.max_chars) {
    fail(ErrorCode::Type, "{} is too long for {}", mention(value), type.to_string());
  }
  return value;
}

ValueView change_type(ValueView value, const DataType& type, Excess excess) {
  if (value.is_null()) {
    return value;
  }
  if (value.type() != type.kind && !is_assignable({value.type()}, type)) {
    refuse(value, type);
  }
  switch (type.kind) {
    case Type::Boolean:
      return to_boolean(value, type);
    case Type::Text:
      return to_text(value, type);
    case Type::Blob:
      return {Type::Blob, value.bytes()};
    case Type::Date:
    case Type::Timestamp:
      return to_temporal(value, type, excess);
    default:
      return to_number(value, type, excess);
  }
}

void check_decimal(const Decimal& value) {
  if (value.scale < 0 || value.scale > kMaxDecimalDigits) {
    fail(ErrorCode::Overflow, "the scale of a DECIMAL must be 0 to {}, not {}", kMaxDecimalDigits,
         value.scale);
  }
  if (!decimal::fits(value.units)) {
    fail_range(value, "DECIMAL");
  }
}

}  // namespace

void check_input(ValueView value) {
  const Type type = value.type();
  if (type == Type::Double && !std::isfinite(value.real())) {
    fail(ErrorCode::Overflow, "a DOUBLE must be finite, not {}", value.to_string());
  }
  if (type == Type::Decimal) {
    check_decimal(value.decimal());
  }
  if (type == Type::Text && !utf8::is_valid(value.bytes())) {
    fail(ErrorCode::Type, "TEXT must be valid UTF-8, which {} is not", mention(value));
  }
  if (temporal::is_temporal(type) && !temporal::in_range(value)) {
    fail(ErrorCode::Overflow, "a {} must lie in the years 1 to 9999", type_name(type));
  }
}

ValueView convert(ValueView value, const DataType& type, Arena& /*arena*/) {
  return change_type(value, type, Excess::Refuse);
}

bool is_assignable(const DataType& from, const DataType& to) {
  if (from.kind == to.kind || from.kind == Type::Null) {
    return true;
  }
  if (from.kind == Type::Text) {
    return to.kind != Type::Null;
  }
  return (from.is_number() && to.is_number()) ||
         (temporal::is_temporal(from.kind) && temporal::is_temporal(to.kind)) ||
         (from.kind == Type::BigInt && to.kind == Type::Boolean);
}

ValueView cast(ValueView value, const DataType& type, Arena& arena) {
  if (!value.is_null() && type.kind == Type::Text) {
    value = text_of(value, arena);
  } else if (value.type() == Type::Boolean && type.is_number()) {
    value = value.integer();
  }
  return change_type(value, type, Excess::Truncate);
}

}  // namespace ostraca
