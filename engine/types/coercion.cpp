#include "types/coercion.h"

#include <algorithm>

#include "types/convert.h"
#include "types/decimal.h"
#include "types/expression_builder.h"
#include "types/fail.h"
#include "types/number.h"
#include "types/number_text.h"
#include "types/temporal.h"
#include "types/value_errors.h"

namespace ostraca {
namespace {

NumberText parse_number(ValueView text) {
  const std::optional<NumberText> number = NumberText::parse(text.bytes());
  if (!number) {
    fail_conversion(text, "a number");
  }
  return *number;
}

ValueView number_as_written(ValueView text) {
  const ValueView number = parse_number(text).value();
  if (number.type() == Type::Double && !checked_double(number.real())) {
    fail_range(text, "DOUBLE");
  }
  return number;
}

bool reads_columns(const Expr& operand) {
  return contains(operand, Op::Column);
}

bool is_text_constant(const Expr& operand) {
  return operand.op == Op::Constant && operand.constant.type() == Type::Text;
}

bool has_time_of_day(const Expr& text_constant) {
  const std::optional<Timestamp> time = temporal::parse(text_constant.constant.view().bytes());
  return time && temporal::day_of(*time) != *time;
}

void adapt_text(Expr& operand, const DataType& other) {
  if (is_text_constant(operand) && (other.kind == Type::BigInt || other.kind == Type::Decimal)) {
    read_as_number(operand);
  } else if (is_text_constant(operand) && other.kind == Type::Date && has_time_of_day(operand)) {
    operand = wrap_conversion(std::move(operand), {Type::Timestamp});
  } else if (other.kind == Type::Decimal) {
    // The scale must be fixed before the value is known, and silent rounding would falsify sums.
    operand = wrap_conversion(std::move(operand), decimal::widest_type(other.scale),
                              ConvertMode::Lossless);
  } else if (other.kind != Type::Text && other.kind != Type::Null) {
    operand = wrap_conversion(std::move(operand), {other.kind});
  }
}

/// The type that holds the values of both, if there is one.
std::optional<DataType> common_type(const DataType& left, const DataType& right) {
  if (left == right || right.kind == Type::Null) {
    return left;
  }
  if (left.kind == Type::Null) {
    return right;
  }
  if (left.is_number() && right.is_number()) {
    const bool is_real = left.kind == Type::Double || right.kind == Type::Double;
    return is_real ? DataType{Type::Double}
                   : decimal::widest_type(std::max(left.scale, right.scale));
  }
  if (left.kind == right.kind) {
    return DataType{left.kind};
  }
  if (temporal::is_temporal(left.kind) && temporal::is_temporal(right.kind)) {
    return DataType{Type::Timestamp};
  }
  return std::nullopt;
}

/// The type that the literals among the operands must suit.
DataType leading_type(std::span<Expr* const> operands) {
  DataType leading;
  for (const Expr* operand : operands) {
    if (operand->type.kind == Type::Boolean) {
      return operand->type;
    }
    if (!is_literal_text(*operand)) {
      leading = common_type(leading, operand->type).value_or(leading);
    }
  }
  return leading;
}

}  // namespace

ValueView apply_conversion(ValueView value, const DataType& type, ConvertMode mode, Arena& arena) {
  if (mode == ConvertMode::AsWritten && value.type() == Type::Text) {
    return number_as_written(value);
  }
  if (mode == ConvertMode::Lossless && value.type() == Type::Text &&
      !parse_number(value).is_exact_at(type.scale)) {
    fail(ErrorCode::Type,
         "{} has more than the {} decimal places of the other operand; CAST it to a DECIMAL",
         mention(value), type.scale);
  }
  return convert(value, type, arena);
}

Expr make_folded(Op op, const DataType& type, std::vector<Expr> args, std::uint32_t index) {
  Expr expr = {op, type, index, {}, std::move(args)};
  const auto is_constant = [](const Expr& arg) { return arg.op == Op::Constant; };
  if (!std::all_of(expr.args.begin(), expr.args.end(), is_constant)) {
    return expr;
  }
  try {
    Arena scratch;
    const ValueView unread;
    return {Op::Constant, type, 0, evaluate(expr, {&unread, &unread, &scratch})};
  } catch (const Error& error) {
    // A malformed literal is wrong wherever it stands; other errors count only if they are reached.
    if (op == Op::Convert && error.code() == ErrorCode::Type) {
      throw;
    }
    return expr;
  }
}

Expr wrap_conversion(Expr operand, const DataType& type, ConvertMode mode) {
  std::vector<Expr> args;
  args.push_back(std::move(operand));
  return make_folded(Op::Convert, type, std::move(args), static_cast<std::uint32_t>(mode));
}

bool is_literal_text(const Expr& operand) {
  return operand.type.kind == Type::Text && !reads_columns(operand);
}

void read_as_number(Expr& operand) {
  if (is_text_constant(operand)) {
    operand = make_constant(number_as_written(operand.constant));
  }
}

void adapt_value(Expr& operand, const DataType& other) {
  if (is_literal_text(operand)) {
    adapt_text(operand, other);
  } else if (operand.type.kind == Type::BigInt && other.kind == Type::Boolean &&
             !reads_columns(operand)) {
    operand = wrap_conversion(std::move(operand), other);
  }
}

void adapt_comparand(Expr& operand, const Expr& other) {
  const Type wanted = other.type.kind;
  const bool is_unknown_text = is_literal_text(operand) && operand.op != Op::Constant;
  if (is_unknown_text && (wanted == Type::BigInt || wanted == Type::Decimal)) {
    operand = wrap_conversion(std::move(operand), {Type::Decimal}, ConvertMode::AsWritten);
  } else if (is_unknown_text && wanted == Type::Date) {
    operand = wrap_conversion(std::move(operand), {Type::Timestamp});
  } else if (operand.type.kind == Type::Decimal && wanted == Type::Double &&
             !reads_columns(operand) && reads_columns(other)) {
    operand = wrap_conversion(std::move(operand), other.type);
  } else {
    adapt_value(operand, other.type);
  }
}

void check_comparable(const DataType& left, const DataType& right) {
  if (!common_type(left, right)) {
    fail(ErrorCode::Type, "cannot compare {} with {}", left.to_string(), right.to_string());
  }
}

DataType unify(std::span<Expr* const> operands, std::string_view user) {
  const DataType leading = leading_type(operands);
  DataType type;
  for (Expr* operand : operands) {
    adapt_value(*operand, leading);
    const std::optional<DataType> common = common_type(type, operand->type);
    if (!common) {
      fail(ErrorCode::Type, "{} cannot mix {} with {}", user, type.to_string(),
           operand->type.to_string());
    }
    type = *common;
  }
  for (Expr* operand : operands) {
    if (operand->type.kind != type.kind || operand->type.scale != type.scale) {
      *operand = wrap_conversion(std::move(*operand), type);
    }
  }
  return type;
}

DataType unify(std::vector<Expr>& operands, std::string_view user) {
  std::vector<Expr*> pointers;
  pointers.reserve(operands.size());
  for (Expr& operand : operands) {
    pointers.push_back(&operand);
  }
  return unify(pointers, user);
}

}  // namespace ostraca
