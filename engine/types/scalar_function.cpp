#include "types/scalar_function.h"

#include "types/coercion.h"
#include "types/expression_builder.h"
#include "types/fail.h"
#include "types/temporal.h"
#include "types/utf8.h"

namespace ostraca {
namespace {

using Takes = ScalarFunction::Takes;

constexpr std::uint32_t kNumbersPerFamily = 100;
constexpr std::array kFamilies = {general_functions, number_functions, text_functions,
                                  time_functions};

constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
    {"CEILING", "CEIL"},     {"CHAR_LENGTH", "LENGTH"}, {"CHARACTER_LENGTH", "LENGTH"},
    {"MAX", "GREATEST"},     {"MIN", "LEAST"},          {"POW", "POWER"},
    {"SUBSTRING", "SUBSTR"},
};

/// A function that is another way to write an operator.
struct OperatorCall {
  std::string_view name;
  std::size_t min_args;
  std::size_t max_args;
  Op op;
};

constexpr OperatorCall kOperatorCalls[] = {
    {"COALESCE", 1, ScalarFunction::kUnlimited, Op::Coalesce},
    {"IF", 3, 3, Op::Case},
    {"IFNULL", 2, 2, Op::Coalesce},
    {"IIF", 3, 3, Op::Case},
    {"MOD", 2, 2, Op::Modulo},
};

std::optional<std::uint32_t> find_function(std::string_view name) {
  for (const auto& [alias, meaning] : kAliases) {
    if (name == alias) {
      name = meaning;
    }
  }
  for (std::uint32_t family = 0; family < kFamilies.size(); ++family) {
    const std::span<const ScalarFunction> functions = kFamilies[family]();
    for (std::uint32_t position = 0; position < functions.size(); ++position) {
      if (functions[position].name == name) {
        return family * kNumbersPerFamily + position;
      }
    }
  }
  return std::nullopt;
}

void check_count(std::string_view name, std::size_t least, std::size_t most, std::size_t given) {
  if (given >= least && given <= most) {
    return;
  }
  std::string wanted = std::to_string(least);
  if (most == ScalarFunction::kUnlimited) {
    wanted += " or more";
  } else if (most != least) {
    wanted += fmt::format(" or {}", most);
  }
  fail(ErrorCode::Type, "{} takes {} argument{}, not {}", name, wanted, most == 1 ? "" : "s",
       given);
}

/// Converts the argument where that helps. Returns what it should have been, or "" if it suits.
std::string_view adapt_argument(Expr& arg, Takes takes) {
  const DataType& type = arg.type;
  switch (type.kind == Type::Null ? Takes::Any : takes) {
    case Takes::Any:
    case Takes::Nullable:
      break;
    case Takes::Number:
      read_as_number(arg);
      return type.is_number() ? "" : "a number";
    case Takes::Integer:
      adapt_value(arg, {Type::BigInt});
      return type.kind == Type::BigInt ? "" : "BIGINT";
    case Takes::Text:
      return type.kind == Type::Text ? "" : "TEXT";
    case Takes::Bytes:
      return type.kind == Type::Text || type.kind == Type::Blob ? "" : "TEXT or BLOB";
    case Takes::Time:
      if (type.kind == Type::Text) {
        arg = wrap_conversion(std::move(arg), {Type::Timestamp});
      }
      return temporal::is_temporal(type.kind) ? "" : "DATE or TIMESTAMP";
  }
  return "";
}

ValueView run_call(const Expr& expr, const Scope& scope, std::span<ValueView> values) {
  const ScalarFunction& function = scalar_function(expr.index);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = evaluate(expr.args[i], scope);
    if (values[i].is_null() && function.takes_at(i) != Takes::Nullable) {
      return {};
    }
  }
  return function.run({values, expr.type, *scope.scratch});
}

}  // namespace

const ScalarFunction& scalar_function(std::uint32_t number) {
  const std::size_t family = number / kNumbersPerFamily;
  const std::size_t position = number % kNumbersPerFamily;
  if (family >= kFamilies.size() || position >= kFamilies[family]().size()) {
    fail(ErrorCode::Damaged, "a stored expression calls the unknown function number {}", number);
  }
  return kFamilies[family]()[position];
}

ValueView evaluate_call(const Expr& expr, const Scope& scope) {
  std::array<ValueView, 4> few;
  if (expr.args.size() <= few.size()) {
    return run_call(expr, scope, std::span(few).first(expr.args.size()));
  }
  std::vector<ValueView> many(expr.args.size());
  return run_call(expr, scope, many);
}

Expr make_call(std::string_view name, std::vector<Expr> args) {
  const std::string capitals = utf8::to_upper(name);
  for (const OperatorCall& call : kOperatorCalls) {
    if (call.name == capitals) {
      check_count(capitals, call.min_args, call.max_args, args.size());
      return make_operation(call.op, std::move(args));
    }
  }
  const std::optional<std::uint32_t> number = find_function(capitals);
  if (!number) {
    fail(ErrorCode::Schema, "no such function: {}", name);
  }
  const ScalarFunction& function = scalar_function(*number);
  check_count(capitals, function.min_args, function.max_args, args.size());
  for (std::size_t i = 0; i < args.size(); ++i) {
    const Takes takes = function.takes_at(i);
    if (const std::string_view wanted = adapt_argument(args[i], takes); !wanted.empty()) {
      fail(ErrorCode::Type, "argument {} of {} must be {}, not {}", i + 1, capitals, wanted,
           args[i].type.to_string());
    }
  }
  const DataType type = function.bind(args);
  return make_folded(Op::Function, type, std::move(args), *number);
}

}  // namespace ostraca
