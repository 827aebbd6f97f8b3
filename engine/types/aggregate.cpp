#include "types/aggregate.h"

#include <algorithm>
#include <array>

#include "types/coercion.h"
#include "types/decimal.h"
#include "types/expression_builder.h"
#include "types/fail.h"
#include "types/utf8.h"

namespace ostraca {
namespace {

// In the order of `AggregateKind`.
constexpr std::array<std::string_view, 5> kNames = {"COUNT", "SUM", "AVG", "MIN", "MAX"};

DataType total_type(AggregateKind kind, const DataType& argument) {
  if (!argument.is_number() && argument.kind != Type::Null) {
    fail(ErrorCode::Type, "{} needs a number, not {}", aggregate_name(kind), argument.to_string());
  }
  const bool is_mean = kind == AggregateKind::Avg;
  if (argument.kind == Type::Decimal) {
    return decimal::widest_type(argument.scale + (is_mean ? decimal::kQuotientDigits : 0));
  }
  return {is_mean || argument.kind == Type::Double ? Type::Double : Type::BigInt};
}

}  // namespace

const Aggregate& Aggregate::count_rows() {
  static const Aggregate count = {AggregateKind::Count, make_constant(true), false, {Type::BigInt}};
  return count;
}

std::optional<AggregateKind> find_aggregate(std::string_view name) {
  const auto* found = std::find(kNames.begin(), kNames.end(), utf8::to_upper(name));
  if (found == kNames.end()) {
    return std::nullopt;
  }
  return static_cast<AggregateKind>(found - kNames.begin());
}

std::string_view aggregate_name(AggregateKind kind) {
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string describe(const Aggregate& aggregate, std::span<const std::string> columns) {
  return fmt::format("{}({}{})", aggregate_name(aggregate.kind),
                     aggregate.distinct ? "DISTINCT " : "",
                     aggregate.counts_rows() ? "*" : describe(aggregate.argument, columns));
}

Aggregate make_aggregate(AggregateKind kind, Expr argument, bool distinct) {
  if (kind == AggregateKind::Count) {
    if (!distinct && argument.op == Op::Constant && !argument.constant.is_null()) {
      return Aggregate::count_rows();
    }
    return {kind, std::move(argument), distinct, {Type::BigInt}};
  }
  if (kind == AggregateKind::Min || kind == AggregateKind::Max) {
    const DataType type = argument.type;
    return {kind, std::move(argument), false, type};
  }
  read_as_number(argument);
  const DataType type = total_type(kind, argument.type);
  return {kind, std::move(argument), distinct, type};
}

}  // namespace ostraca
