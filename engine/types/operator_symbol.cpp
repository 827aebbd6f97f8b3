#include "types/operator_symbol.h"

#include <utility>

namespace ostraca {
namespace {

constexpr std::pair<Op, std::string_view> kSymbols[] = {
    {Op::Equal, "="},
    {Op::NotEqual, "<>"},
    {Op::Less, "<"},
    {Op::LessEqual, "<="},
    {Op::Greater, ">"},
    {Op::GreaterEqual, ">="},
    {Op::NotDistinct, "IS NOT DISTINCT FROM"},
    {Op::IsNull, "IS NULL"},
    {Op::In, "IN"},
    {Op::And, "AND"},
    {Op::Or, "OR"},
    {Op::Not, "NOT"},
    {Op::Add, "+"},
    {Op::Subtract, "-"},
    {Op::Multiply, "*"},
    {Op::Divide, "/"},
    {Op::Modulo, "%"},
    {Op::Negate, "-"},
    {Op::Concat, "||"},
    {Op::Like, "LIKE"},
    {Op::ILike, "ILIKE"},
    {Op::Case, "CASE"},
    {Op::Cast, "CAST"},
    {Op::Coalesce, "COALESCE"},
};

}  // namespace

std::string_view operator_symbol(Op op) {
  for (const auto& [candidate, symbol] : kSymbols) {
    if (candidate == op) {
      return symbol;
    }
  }
  return {};
}

}  // namespace ostraca
