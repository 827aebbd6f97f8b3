#include "syntax.h"

#include <map>

namespace ostraca::test {
namespace {

using sql::ast::Expr;
using sql::ast::ExprKind;

std::string operator_name(Op op) {
  static const std::map<Op, std::string> kNames = {
      {Op::Equal, "="},        {Op::NotEqual, "<>"},   {Op::Less, "<"},
      {Op::LessEqual, "<="},   {Op::Greater, ">"},     {Op::GreaterEqual, ">="},
      {Op::NotDistinct, "is"}, {Op::IsNull, "isnull"}, {Op::In, "in"},
      {Op::And, "and"},        {Op::Or, "or"},         {Op::Not, "not"},
      {Op::Add, "+"},          {Op::Subtract, "-"},    {Op::Multiply, "*"},
      {Op::Divide, "/"},       {Op::Modulo, "%"},      {Op::Negate, "neg"},
      {Op::Concat, "||"},      {Op::Like, "like"},     {Op::ILike, "ilike"}};
  return kNames.at(op);
}

std::string label(const Expr& expr) {
  const std::string qualifier = expr.qualifier.empty() ? "" : expr.qualifier + ":";
  switch (expr.kind) {
    case ExprKind::Literal:
      return expr.literal.type() == Type::Text ? "'" + expr.literal.to_string() + "'"
                                               : expr.literal.to_string();
    case ExprKind::Column:
      return qualifier + expr.name;
    case ExprKind::Parameter:
      return "#" + std::to_string(expr.parameter);
    case ExprKind::Operator:
      return operator_name(expr.op);
    case ExprKind::Between:
      return "between";
    case ExprKind::Case:
      return "case";
    case ExprKind::SimpleCase:
      return "case-of";
    case ExprKind::Cast:
      return expr.type.to_string();
    case ExprKind::Call:
      return expr.name + (expr.distinct ? " distinct" : "") + (expr.star ? " *" : "");
    case ExprKind::Star:
      return qualifier + "*";
    case ExprKind::Default:
      return "default";
  }
  return {};
}

}  // namespace

std::string shape(const Expr& expr) {
  std::string text = label(expr);
  for (const Expr& argument : expr.args) {
    text += " " + shape(argument);
  }
  return expr.args.empty() && expr.kind != ExprKind::Call ? text : "(" + text + ")";
}

}  // namespace ostraca::test
