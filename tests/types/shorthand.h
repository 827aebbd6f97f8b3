#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "types/convert.h"
#include "types/expression_builder.h"

// Short ways to write values and expressions.

namespace ostraca::test {

inline constexpr DataType kBoolean = {Type::Boolean};
inline constexpr DataType kBigInt = {Type::BigInt};
inline constexpr DataType kDouble = {Type::Double};
inline constexpr DataType kMoney = {Type::Decimal, 12, 2};
inline constexpr DataType kText = {Type::Text};
inline constexpr DataType kDate = {Type::Date};
inline constexpr DataType kTimestamp = {Type::Timestamp};

inline Value converted(ValueView value, const DataType& type) {
  Arena arena;
  return convert(value, type, arena);
}

inline Value dec(std::string_view text) {
  return Decimal::parse(text);
}

inline Value date(std::string_view text) {
  return converted(text, kDate);
}

inline Value timestamp(std::string_view text) {
  return converted(text, kTimestamp);
}

inline std::vector<Expr> constants(const std::vector<Value>& values) {
  std::vector<Expr> args;
  args.reserve(values.size());
  for (const Value& value : values) {
    args.push_back(make_constant(value));
  }
  return args;
}

/// The printed value of an expression over at most one column and one parameter.
inline std::string run(const Expr& expr, ValueView column = {}, ValueView parameter = {}) {
  Arena arena;
  return evaluate(expr, {&column, &parameter, &arena}).to_string();
}

inline std::string compute(Op op, const std::vector<Value>& operands) {
  return run(make_operation(op, constants(operands)));
}

inline std::string call(std::string_view name, const std::vector<Value>& args) {
  return run(make_call(name, constants(args)));
}

}  // namespace ostraca::test
