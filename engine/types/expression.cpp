#include "types/expression.h"

#include <algorithm>

#include "types/arithmetic.h"
#include "types/bytes.h"
#include "types/coercion.h"
#include "types/compare.h"
#include "types/convert.h"
#include "types/fail.h"
#include "types/ids.h"
#include "types/in_list.h"
#include "types/like.h"
#include "types/scalar_function.h"
#include "types/utf8.h"
#include "types/value_errors.h"
#include "types/value_text.h"

namespace ostraca {
namespace {

bool is_comparison(Op op) {
  return op >= Op::Equal && op <= Op::GreaterEqual;
}

// Without a branch on the operands, which a filter could not predict.
template <class T>
bool satisfies(Op op, T left, T right) {
  // For each operator from Equal on, whether it holds for less, equal and greater.
  constexpr std::array<unsigned, 6> kOutcomes = {0b010, 0b101, 0b001, 0b011, 0b100, 0b110};
  const int outcome = static_cast<int>(left >= right) + static_cast<int>(left > right);
  return (kOutcomes[raw(op) - raw(Op::Equal)] >> outcome & 1) != 0;
}

/// False rather than unknown for a NULL operand.
[[gnu::always_inline]] inline bool comparison_holds(Op op, const ValueView& left,
                                                    const ValueView& right) {
  if (left.type() == right.type()) {
    switch (left.type()) {
      case Type::BigInt:
      case Type::Date:
      case Type::Timestamp:
        return satisfies(op, left.integer(), right.integer());
      case Type::Double:
        return satisfies(op, left.real(), right.real());
      case Type::Decimal:
        if (left.decimal().scale == right.decimal().scale) {
          return satisfies(op, left.decimal().units, right.decimal().units);
        }
        break;
      case Type::Text:
        return op == Op::Equal ? left.bytes() == right.bytes()
                               : satisfies(op, compare_bytes(left.bytes(), right.bytes()), 0);
      default:
        break;
    }
  }
  return !left.is_null() && !right.is_null() && satisfies(op, compare(left, right), 0);
}

/// AND when `decisive` is false, OR when it is true.
ValueView evaluate_junction(const Expr& expr, const Scope& scope, bool decisive) {
  ValueView result = !decisive;
  for (const Expr& arg : expr.args) {
    const ValueView value = evaluate(arg, scope);
    if (value.is_null()) {
      result = value;
    } else if ((value.integer() != 0) == decisive) {
      return value;
    }
  }
  return result;
}

ValueView evaluate_case(const Expr& expr, const Scope& scope) {
  for (std::size_t i = 0; i + 1 < expr.args.size(); i += 2) {
    if (holds(expr.args[i], scope)) {
      return evaluate(expr.args[i + 1], scope);
    }
  }
  return evaluate(expr.args.back(), scope);
}

ValueView evaluate_coalesce(const Expr& expr, const Scope& scope) {
  for (const Expr& arg : expr.args) {
    if (const ValueView value = evaluate(arg, scope); !value.is_null()) {
      return value;
    }
  }
  return {};
}

ValueView evaluate_like(const Expr& expr, const Scope& scope) {
  const bool has_escape = expr.args.size() > 2;
  const ValueView text = evaluate(expr.args[0], scope);
  const ValueView pattern = evaluate(expr.args[1], scope);
  const ValueView escape = has_escape ? evaluate(expr.args[2], scope) : ValueView("");
  if (text.is_null() || pattern.is_null() || escape.is_null()) {
    return {};
  }
  if (has_escape && utf8::count_chars(escape.bytes()) != 1) {
    fail(ErrorCode::Type, "ESCAPE needs one character, not {}", mention(escape));
  }
  return LikePattern{pattern.bytes(), escape.bytes(), expr.op == Op::ILike}.matches(text.bytes());
}

ValueView concatenate(ValueView left, ValueView right, Arena& arena) {
  const std::string_view head = text_of(left, arena);
  const std::string_view tail = text_of(right, arena);
  const std::size_t size = head.size() + tail.size();
  check_text_size(size);
  char* data = arena.allocate(size);
  std::copy(tail.begin(), tail.end(), std::copy(head.begin(), head.end(), data));
  return std::string_view(data, size);
}

ValueView evaluate_unary(const Expr& expr, const Scope& scope) {
  const ValueView value = evaluate(expr.args[0], scope);
  switch (expr.op) {
    case Op::IsNull:
      return value.is_null();
    case Op::Not:
      return value.is_null() ? value : ValueView(value.integer() == 0);
    case Op::Negate:
      return negate(value);
    case Op::Cast:
      return cast(value, expr.type, *scope.scratch);
    default:
      return apply_conversion(value, expr.type, ConvertMode{expr.index}, *scope.scratch);
  }
}

ValueView evaluate_binary(const Expr& expr, const Scope& scope) {
  const ValueView left = evaluate(expr.args[0], scope);
  const ValueView right = evaluate(expr.args[1], scope);
  if (expr.op == Op::NotDistinct) {
    return compare(left, right) == 0;
  }
  if (left.is_null() || right.is_null()) {
    return {};
  }
  if (is_comparison(expr.op)) {
    return comparison_holds(expr.op, left, right);
  }
  if (expr.op == Op::Concat) {
    return concatenate(left, right, *scope.scratch);
  }
  return calculate(expr.op, left, right, expr.type);
}

}  // namespace

ValueView evaluate_operator(const Expr& expr, const Scope& scope) {
  switch (expr.op) {
    case Op::Constant:
    case Op::Column:
    case Op::Parameter:
      return evaluate(expr, scope);
    case Op::IsNull:
    case Op::Not:
    case Op::Negate:
    case Op::Cast:
    case Op::Convert:
      return evaluate_unary(expr, scope);
    case Op::In:
      return evaluate_in_list(expr, scope);
    case Op::And:
    case Op::Or:
      return evaluate_junction(expr, scope, expr.op == Op::Or);
    case Op::Like:
    case Op::ILike:
      return evaluate_like(expr, scope);
    case Op::Case:
      return evaluate_case(expr, scope);
    case Op::Coalesce:
      return evaluate_coalesce(expr, scope);
    case Op::Function:
      return evaluate_call(expr, scope);
    default:
      return evaluate_binary(expr, scope);
  }
}

bool holds(const Expr& condition, const Scope& scope) {
  if (is_comparison(condition.op)) {
    ValueView left;
    ValueView right;
    return comparison_holds(condition.op, evaluate_in_place(condition.args[0], scope, left),
                            evaluate_in_place(condition.args[1], scope, right));
  }
  if (condition.op == Op::And || condition.op == Op::Or) {
    const bool decisive = condition.op == Op::Or;
    for (const Expr& arg : condition.args) {
      if (holds(arg, scope) == decisive) {
        return decisive;
      }
    }
    return !decisive;
  }
  const ValueView value = evaluate(condition, scope);
  return !value.is_null() && value.integer() != 0;
}

bool contains(const Expr& expr, Op op) {
  return expr.op == op || std::any_of(expr.args.begin(), expr.args.end(),
                                      [op](const Expr& arg) { return contains(arg, op); });
}

}  // namespace ostraca
