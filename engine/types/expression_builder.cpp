#include "types/expression_builder.h"

#include <algorithm>
#include <iterator>

#include "types/arithmetic.h"
#include "types/coercion.h"
#include "types/convert.h"
#include "types/fail.h"
#include "types/in_list.h"
#include "types/number_text.h"
#include "types/operator_symbol.h"

namespace ostraca {
namespace {

constexpr DataType kBoolean = {Type::Boolean};

bool takes(Op op, std::size_t operands) {
  switch (op) {
    case Op::Constant:
    case Op::Column:
    case Op::Parameter:
    case Op::Cast:
    case Op::Convert:
    case Op::Function:
      return false;
    case Op::And:
    case Op::Or:
      return true;
    case Op::IsNull:
    case Op::Not:
    case Op::Negate:
      return operands == 1;
    case Op::In:
    case Op::Coalesce:
      return operands >= 1;
    case Op::Like:
    case Op::ILike:
      return operands == 2 || operands == 3;
    case Op::Case:
      return operands >= 3 && operands % 2 == 1;
    default:
      return operands == 2;
  }
}

Expr make_comparison(Op op, std::vector<Expr> args) {
  adapt_comparand(args[0], args[1]);
  adapt_comparand(args[1], args[0]);
  check_comparable(args[0].type, args[1].type);
  return make_folded(op, kBoolean, std::move(args));
}

Expr make_junction(Op op, std::vector<Expr> args) {
  const bool decisive = op == Op::Or;
  bool is_decided = false;
  std::vector<Expr> terms;
  for (Expr& arg : args) {
    Expr term = make_condition(std::move(arg), operator_symbol(op));
    if (term.op == Op::Constant && !term.constant.is_null()) {
      is_decided = is_decided || term.constant.as<bool>() == decisive;
    } else if (term.op != op) {
      terms.push_back(std::move(term));
    } else if (terms.empty()) {
      terms = std::move(term.args);  // Taken whole, so that extending a chain takes constant time.
    } else {
      std::move(term.args.begin(), term.args.end(), std::back_inserter(terms));
    }
  }
  if (is_decided || terms.empty()) {
    return make_constant(is_decided ? decisive : !decisive);
  }
  if (terms.size() == 1) {
    return std::move(terms.front());
  }
  return make_folded(op, kBoolean, std::move(terms));
}

/// Beside a DATE, text is a number of days, except that one date can be subtracted from another.
DataType wanted_beside(const DataType& other, const Expr& operand, Op op) {
  if (other.kind != Type::Date) {
    return other;
  }
  const ValueView constant = operand.constant;
  const bool spells_number = constant.type() == Type::Text && NumberText::parse(constant.bytes());
  return op == Op::Subtract && !spells_number ? other : DataType{Type::BigInt};
}

Expr make_arithmetic(Op op, std::vector<Expr> args) {
  Expr& left = args[0];
  Expr& right = args[1];
  if (left.type.kind != Type::Date && right.type.kind != Type::Date) {
    read_as_number(left);
    read_as_number(right);
  }
  // Beside a bare NULL the result is NULL whatever the text is, so any number type will do.
  const auto adapt = [op](Expr& operand, const DataType& other) {
    if (is_literal_text(operand)) {
      adapt_value(operand, other.kind == Type::Null ? DataType{Type::Double}
                                                    : wanted_beside(other, operand, op));
    }
  };
  adapt(left, right.type);
  adapt(right, left.type);
  const DataType type = arithmetic_type(op, left.type, right.type);
  return make_folded(op, type, std::move(args));
}

Expr make_negation(std::vector<Expr> args) {
  read_as_number(args[0]);
  const DataType type = args[0].type;
  if (!type.is_number() && type.kind != Type::Null) {
    fail(ErrorCode::Type, "cannot negate {}", type.to_string());
  }
  return make_folded(Op::Negate, type, std::move(args));
}

Expr make_like(Op op, std::vector<Expr> args) {
  for (const Expr& arg : args) {
    if (arg.type.kind != Type::Text && arg.type.kind != Type::Null) {
      fail(ErrorCode::Type, "{} needs TEXT, not {}", operator_symbol(op), arg.type.to_string());
    }
  }
  return make_folded(op, kBoolean, std::move(args));
}

Expr make_case(std::vector<Expr> args) {
  std::vector<Expr*> results;
  for (std::size_t i = 0; i + 1 < args.size(); i += 2) {
    args[i] = make_condition(std::move(args[i]), "WHEN");
    results.push_back(&args[i + 1]);
  }
  results.push_back(&args.back());
  const DataType type = unify(results, "CASE");
  return make_folded(Op::Case, type, std::move(args));
}

Expr make_coalesce(std::vector<Expr> args) {
  const DataType type = unify(args, "COALESCE");
  return make_folded(Op::Coalesce, type, std::move(args));
}

/// An initializer list would copy the trees.
template <class... Operands>
std::vector<Expr> gather(Operands... operands) {
  std::vector<Expr> args;
  args.reserve(sizeof...(operands));
  (args.push_back(std::move(operands)), ...);
  return args;
}

}  // namespace

Expr make_constant(ValueView value) {
  check_input(value);
  const bool is_zero = value.type() == Type::Double && value.real() == 0;
  return {Op::Constant, type_of(value), 0, is_zero ? ValueView(0.0) : value};
}

Expr make_column(std::uint32_t index, const DataType& type) {
  return {Op::Column, type, index};
}

Expr make_parameter(std::uint32_t index, const DataType& type) {
  return {Op::Parameter, type, index};
}

Expr make_operation(Op op, std::vector<Expr> args) {
  if (!takes(op, args.size())) {
    fail(ErrorCode::Misuse, "operator {} cannot be built from {} operands", operator_symbol(op),
         args.size());
  }
  switch (op) {
    case Op::IsNull:
      return make_folded(op, kBoolean, std::move(args));
    case Op::In:
      return make_in_list(std::move(args));
    case Op::And:
    case Op::Or:
      return make_junction(op, std::move(args));
    case Op::Not:
      return make_folded(op, kBoolean, gather(make_condition(std::move(args[0]), "NOT")));
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo:
      return make_arithmetic(op, std::move(args));
    case Op::Negate:
      return make_negation(std::move(args));
    case Op::Concat:
      return make_folded(op, {Type::Text}, std::move(args));
    case Op::Like:
    case Op::ILike:
      return make_like(op, std::move(args));
    case Op::Case:
      return make_case(std::move(args));
    case Op::Coalesce:
      return make_coalesce(std::move(args));
    default:
      return make_comparison(op, std::move(args));
  }
}

Expr make_operation(Op op, Expr operand) {
  return make_operation(op, gather(std::move(operand)));
}

Expr make_operation(Op op, Expr left, Expr right) {
  return make_operation(op, gather(std::move(left), std::move(right)));
}

Expr make_cast(Expr operand, const DataType& type) {
  const DataType from = operand.type;
  if (from == type) {
    return operand;
  }
  const bool counts_truth = from.kind == Type::Boolean && type.is_number();
  if (type.kind != Type::Text && !counts_truth && !is_assignable(from, type)) {
    fail(ErrorCode::Type, "cannot cast {} to {}", from.to_string(), type.to_string());
  }
  return make_folded(Op::Cast, type, gather(std::move(operand)));
}

Expr make_conversion(Expr operand, const DataType& type) {
  // Only a parameter can bring in -0.0, which `convert` removes.
  if (operand.type == type && (type.kind != Type::Double || !contains(operand, Op::Parameter))) {
    return operand;
  }
  if (operand.op != Op::Constant && !is_assignable(operand.type, type)) {
    fail(ErrorCode::Type, "cannot convert {} to {}", operand.type.to_string(), type.to_string());
  }
  return wrap_conversion(std::move(operand), type);
}

Expr make_condition(Expr operand, std::string_view clause) {
  if (operand.type.kind == Type::Boolean) {
    return operand;
  }
  if (operand.type.is_number()) {
    return make_operation(Op::NotEqual, std::move(operand), make_constant(0));
  }
  if (operand.type.kind != Type::Null) {
    fail(ErrorCode::Type, "{} needs a BOOLEAN, not {}", clause, operand.type.to_string());
  }
  return wrap_conversion(std::move(operand), kBoolean);
}

}  // namespace ostraca
