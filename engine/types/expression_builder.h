#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "types/expression.h"

// The typing rules of SQL. Each function checks its operands, inserts the conversions that they
// need, folds constants, and throws `Error` with the cause when the operands do not fit.
//
// A TEXT constant or parameter converts to the type that the other operand asks for. Comparisons
// never wrap an operand that reads a column in a conversion, so the planner always sees the column.

namespace ostraca {

Expr make_constant(ValueView value);
Expr make_column(std::uint32_t index, const DataType& type);
Expr make_parameter(std::uint32_t index, const DataType& type);

/// Any operator from `Op::Equal` on, but for Cast, Convert and Function.
Expr make_operation(Op op, std::vector<Expr> args);
Expr make_operation(Op op, Expr operand);
Expr make_operation(Op op, Expr left, Expr right);

Expr make_cast(Expr operand, const DataType& type);

/// `operand` as a value of `type`, by the rules of `convert`.
Expr make_conversion(Expr operand, const DataType& type);

/// `operand` as the BOOLEAN that `clause`, such as "WHERE", needs.
Expr make_condition(Expr operand, std::string_view clause);

/// A call of the scalar function `name`, in any letter case. Every function is deterministic.
Expr make_call(std::string_view name, std::vector<Expr> args);

}  // namespace ostraca
