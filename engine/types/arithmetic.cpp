#include "types/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "types/decimal.h"
#include "types/decimal_arithmetic.h"
#include "types/fail.h"
#include "types/number.h"
#include "types/operator_symbol.h"
#include "types/temporal.h"

namespace ostraca {
namespace {

int result_scale(Op op, int left, int right) {
  switch (op) {
    case Op::Multiply:
      return left + right;
    case Op::Divide:
      return left + decimal::kQuotientDigits;
    default:
      return std::max(left, right);
  }
}

std::optional<DataType> number_type(Op op, const DataType& left, const DataType& right) {
  if (!left.is_number() || !right.is_number()) {
    return std::nullopt;
  }
  if (left.kind == Type::Double || right.kind == Type::Double) {
    return DataType{Type::Double};
  }
  if (left.kind == Type::Decimal || right.kind == Type::Decimal) {
    return decimal::widest_type(result_scale(op, left.scale, right.scale));
  }
  return DataType{Type::BigInt};
}

std::optional<DataType> date_type(Op op, Type left, Type right) {
  if ((op == Op::Add || op == Op::Subtract) && left == Type::Date && right == Type::BigInt) {
    return DataType{Type::Date};
  }
  if (op == Op::Add && left == Type::BigInt && right == Type::Date) {
    return DataType{Type::Date};
  }
  if (op == Op::Subtract && left == Type::Date && right == Type::Date) {
    return DataType{Type::BigInt};
  }
  return std::nullopt;
}

/// In 128 bits, where no result of two BIGINT values overflows.
Int128 calculate_integer(Op op, std::int64_t left, std::int64_t right) {
  switch (op) {
    case Op::Add:
      return Int128{left} + right;
    case Op::Subtract:
      return Int128{left} - right;
    case Op::Multiply:
      return Int128{left} * right;
    case Op::Divide:
      return right == -1 ? -Int128{left} : left / right;
    default:
      return right == -1 ? 0 : left % right;
  }
}

double calculate_double(Op op, double left, double right) {
  switch (op) {
    case Op::Add:
      return left + right;
    case Op::Subtract:
      return left - right;
    case Op::Multiply:
      return left * right;
    case Op::Divide:
      return left / right;
    default:
      return std::fmod(left, right);
  }
}

std::optional<Int128> calculate_decimal(Op op, const Decimal& left, const Decimal& right,
                                        int scale) {
  switch (op) {
    case Op::Add:
      return decimal::add(left, right, scale);
    case Op::Subtract:
      return decimal::add(left, {-right.units, right.scale}, scale);
    case Op::Multiply:
      return decimal::multiply(left, right, scale);
    case Op::Divide:
      return decimal::divide(left, right, scale);
    default:
      return decimal::remainder(left, right, scale);
  }
}

std::optional<ValueView> checked_date(Int128 days) {
  if (days < temporal::kFirstDay || days > temporal::kLastDay) {
    return std::nullopt;
  }
  return ValueView(Type::Date, static_cast<std::int64_t>(days));
}

std::optional<ValueView> try_calculate(Op op, ValueView left, ValueView right,
                                       const DataType& type) {
  switch (type.kind) {
    case Type::BigInt:
      return checked_bigint(calculate_integer(op, left.integer(), right.integer()));
    case Type::Date:
      return checked_date(calculate_integer(op, left.integer(), right.integer()));
    case Type::Double:
      return checked_double(calculate_double(op, real_of(left), real_of(right)));
    default:
      return checked_units(calculate_decimal(op, decimal::from_number(left),
                                             decimal::from_number(right), type.scale),
                           type);
  }
}

bool is_zero(ValueView number) {
  return number.type() == Type::Decimal ? number.decimal().units == 0 : real_of(number) == 0;
}

}  // namespace

DataType arithmetic_type(Op op, const DataType& left, const DataType& right) {
  // A bare NULL stands for whichever operand fits.
  const DataType stand_in = {op == Op::Subtract && right.kind == Type::Date ? Type::Date
                                                                            : Type::BigInt};
  const DataType& first = left.kind == Type::Null ? stand_in : left;
  const DataType& second = right.kind == Type::Null ? stand_in : right;
  if (const std::optional<DataType> type = number_type(op, first, second)) {
    return *type;
  }
  if (const std::optional<DataType> type = date_type(op, first.kind, second.kind)) {
    return *type;
  }
  fail(ErrorCode::Type, "cannot compute {} {} {}", left.to_string(), operator_symbol(op),
       right.to_string());
}

ValueView calculate(Op op, ValueView left, ValueView right, const DataType& type) {
  const bool divides = op == Op::Divide || op == Op::Modulo;
  if (left.is_null() || right.is_null() || (divides && is_zero(right))) {
    return {};
  }
  const std::optional<ValueView> result = try_calculate(op, left, right, type);
  if (!result) {
    fail(ErrorCode::Overflow, "{} {} {} overflows {}", left.to_string(), operator_symbol(op),
         right.to_string(), type.to_string());
  }
  return *result;
}

ValueView negate(ValueView number) {
  return calculate(Op::Subtract, 0, number, type_of(number));
}

}  // namespace ostraca
