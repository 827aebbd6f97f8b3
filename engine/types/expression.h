#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ostraca/value.h"
#include "types/arena.h"
#include "types/data_type.h"

namespace ostraca {

/// Stored in the catalog by number: add new operators at the end.
enum class Op : std::uint8_t {
  Constant,
  Column,     ///< `index` is a position in the input row.
  Parameter,  ///< `index` is a position in the statement's parameters.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  NotDistinct,  ///< `IS NOT DISTINCT FROM`: equality under which NULL equals NULL.
  IsNull,
  In,   ///< The first argument against all the others.
  And,  ///< Two or more arguments, none of them an And.
  Or,   ///< Two or more arguments, none of them an Or.
  Not,
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Negate,
  Concat,
  Like,  ///< Text, pattern and, optionally, the escape character.
  ILike,
  Case,     ///< Pairs of condition and result, then the ELSE result.
  Cast,     ///< Explicit: `cast` to the expression's type.
  Convert,  ///< Implicit: `convert` to the expression's type.
  Coalesce,
  Function,  ///< `index` is the scalar function's stable number.
};

/// A bound, typed expression. Its value is NULL or of exactly `type`, a decimal's scale included.
/// Build one with the functions of expression_builder.h.
struct Expr {
  Op op = Op::Constant;
  DataType type;
  std::uint32_t index = 0;
  Value constant;
  std::vector<Expr> args;

  bool operator==(const Expr&) const = default;
};

/// What an expression reads. Text that it computes lives in `scratch`.
struct Scope {
  const ValueView* row = nullptr;
  const ValueView* parameters = nullptr;
  Arena* scratch = nullptr;
};

ValueView evaluate_operator(const Expr& expr, const Scope& scope);

[[gnu::always_inline]] inline ValueView evaluate(const Expr& expr, const Scope& scope) {
  switch (expr.op) {
    case Op::Column:
      return scope.row[expr.index];
    case Op::Parameter:
      return scope.parameters[expr.index];
    case Op::Constant:
      return expr.constant.view();
    default:
      return evaluate_operator(expr, scope);
  }
}

/// As `evaluate`, but it copies no column or parameter: copying a value that was just decoded
/// stalls the processor. Any other result is put in `storage`.
[[gnu::always_inline]] inline const ValueView& evaluate_in_place(const Expr& expr,
                                                                 const Scope& scope,
                                                                 ValueView& storage) {
  if (expr.op == Op::Column || expr.op == Op::Parameter) {
    return (expr.op == Op::Column ? scope.row : scope.parameters)[expr.index];
  }
  return storage = evaluate(expr, scope);
}

/// Whether a BOOLEAN expression is true, rather than false or NULL.
bool holds(const Expr& condition, const Scope& scope);

/// Calls `visit` on the expression and everything below it, parents first.
template <class Node, class Visit>
void walk(Node& expr, const Visit& visit) {
  visit(expr);
  for (Node& arg : expr.args) {
    walk(arg, visit);
  }
}

/// Whether `op` occurs anywhere in the expression.
bool contains(const Expr& expr, Op op);

/// SQL text for EXPLAIN and error messages. `columns` names the input row.
std::string describe(const Expr& expr, std::span<const std::string> columns);

/// A literal that reads back as the same value and can never end early.
std::string quote_literal(ValueView value);

}  // namespace ostraca
