#include <fmt/core.h>

#include "types/expression.h"
#include "types/operator_symbol.h"
#include "types/scalar_function.h"
#include "types/value_text.h"

namespace ostraca {
namespace {

/// From the loosest binding to the tightest.
enum class Precedence { Or, And, Not, Comparison, Sum, Product, Concat, Sign, Atom };

Precedence precedence_of(const Expr& expr) {
  switch (expr.op) {
    case Op::Or:
      return Precedence::Or;
    case Op::And:
      return Precedence::And;
    case Op::Not:
      return Precedence::Not;
    case Op::Add:
    case Op::Subtract:
      return Precedence::Sum;
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo:
      return Precedence::Product;
    case Op::Concat:
      return Precedence::Concat;
    case Op::Negate:
      return Precedence::Sign;
    case Op::Convert:
      return precedence_of(expr.args[0]);
    case Op::Constant:
    case Op::Column:
    case Op::Parameter:
    case Op::Case:
    case Op::Cast:
    case Op::Coalesce:
    case Op::Function:
      return Precedence::Atom;
    default:
      return Precedence::Comparison;
  }
}

class Describer {
 public:
  explicit Describer(std::span<const std::string> columns) : columns_(columns) {}

  std::string text(const Expr& expr) const {
    const std::span<const Expr> args = expr.args;
    switch (expr.op) {
      case Op::Constant:
        return quote_literal(expr.constant);
      case Op::Column:
        return expr.index < columns_.size() ? columns_[expr.index] : fmt::format("#{}", expr.index);
      case Op::Parameter:
        return fmt::format("?{}", expr.index + 1);
      case Op::IsNull:
        return operand(expr, 0) + " IS NULL";
      case Op::In:
        return operand(expr, 0) + " IN " + list(args.subspan(1));
      case Op::Not:
        return negation(expr);
      case Op::Negate:
        return "-" + operand(expr, 0);
      case Op::Case:
        return case_text(args);
      case Op::Cast:
        return fmt::format("CAST({} AS {})", text(args[0]), expr.type.to_string());
      case Op::Convert:
        return text(args[0]);
      case Op::Coalesce:
        return "COALESCE" + list(args);
      case Op::Function:
        return std::string(scalar_function(expr.index).name) + list(args);
      default:
        return infix(expr);
    }
  }

 private:
  std::string operand(const Expr& parent, std::size_t index) const {
    const Precedence outer = precedence_of(parent);
    const Precedence inner = precedence_of(parent.args[index]);
    const bool chains = index == 0 && outer >= Precedence::Sum && outer <= Precedence::Concat;
    // Dialects disagree on how tightly || binds, so its place in arithmetic is always spelled out.
    const bool is_unclear = inner == Precedence::Concat && outer >= Precedence::Sum;
    const bool is_bare = inner == outer ? chains : inner > outer && !is_unclear;
    const std::string inside = text(parent.args[index]);
    return is_bare ? inside : "(" + inside + ")";
  }

  std::string infix(const Expr& expr) const {
    const bool is_like = expr.op == Op::Like || expr.op == Op::ILike;
    std::string result = operand(expr, 0);
    for (std::size_t i = 1; i < expr.args.size(); ++i) {
      const std::string_view symbol = is_like && i == 2 ? "ESCAPE" : operator_symbol(expr.op);
      result += fmt::format(" {} {}", symbol, operand(expr, i));
    }
    return result;
  }

  std::string negation(const Expr& expr) const {
    const Expr& negated = expr.args[0];
    if (negated.op == Op::IsNull) {
      return operand(negated, 0) + " IS NOT NULL";
    }
    return "NOT " + operand(expr, 0);
  }

  std::string list(std::span<const Expr> items) const {
    std::string result = "(";
    for (const Expr& item : items) {
      result += &item == items.data() ? "" : ", ";
      result += text(item);
    }
    return result + ")";
  }

  std::string case_text(std::span<const Expr> args) const {
    std::string result = "CASE";
    for (std::size_t i = 0; i + 1 < args.size(); i += 2) {
      result += fmt::format(" WHEN {} THEN {}", text(args[i]), text(args[i + 1]));
    }
    return fmt::format("{} ELSE {} END", result, text(args.back()));
  }

  std::span<const std::string> columns_;
};

std::string quote_text(std::string_view text) {
  // A NUL would end the statement for any program that holds it as a C string.
  if (text.find('\0') != std::string_view::npos) {
    return fmt::format("CAST(x'{}' AS TEXT)", to_hex(text));
  }
  std::string quoted = "'";
  for (const char c : text) {
    quoted.append(c == '\'' ? 2 : 1, c);
  }
  return quoted + "'";
}

}  // namespace

std::string describe(const Expr& expr, std::span<const std::string> columns) {
  return Describer(columns).text(expr);
}

std::string quote_literal(ValueView value) {
  std::string text = value.to_string();
  switch (value.type()) {
    case Type::Text:
      return quote_text(text);
    case Type::Double:
      // Without an exponent it would read back as a DECIMAL.
      return text.find('e') == std::string::npos ? text + "e0" : text;
    case Type::Date:
    case Type::Timestamp:
      return fmt::format("{} '{}'", type_name(value.type()), text);
    default:
      return text;
  }
}

}  // namespace ostraca
