#include "query/value_ranges.h"

#include <algorithm>

#include "types/compare.h"

namespace ostraca::query {
namespace {

/// A test of the column against operands that read no column.
struct Test {
  Op op;  ///< With the column on the left. `Op::Column` is a BOOLEAN column by itself.
  std::span<const Expr> operands;
};

Op mirrored(Op op) {
  switch (op) {
    case Op::Less:
      return Op::Greater;
    case Op::LessEqual:
      return Op::GreaterEqual;
    case Op::Greater:
      return Op::Less;
    case Op::GreaterEqual:
      return Op::LessEqual;
    default:
      return op;
  }
}

std::string_view literal_prefix(std::string_view pattern) {
  return pattern.substr(0, pattern.find_first_of("%_"));
}

std::optional<Test> as_test(const Expr& condition, std::uint32_t column) {
  const auto is_column = [column](const Expr& expr) {
    return expr.op == Op::Column && expr.index == column;
  };
  const auto reads_columns = [](const Expr& expr) { return contains(expr, Op::Column); };
  if (is_column(condition)) {
    return Test{Op::Column, {}};
  }
  const std::span<const Expr> args = condition.args;
  const bool compares = condition.op >= Op::Equal && condition.op <= Op::NotDistinct;
  if (compares && is_column(args[1]) && !reads_columns(args[0])) {
    return Test{mirrored(condition.op), args.first(1)};
  }
  const bool is_plain_like = condition.op == Op::Like && args.size() == 2;
  if ((compares || is_plain_like || condition.op == Op::IsNull || condition.op == Op::In) &&
      is_column(args[0]) && std::ranges::none_of(args.subspan(1), reads_columns)) {
    return Test{condition.op, args.subspan(1)};
  }
  return std::nullopt;
}

Restriction restriction_by(const Test& test, bool truth) {
  const Restriction ranges{Restriction::Ranges, 0, true};
  const Restriction points{Restriction::Points, std::max<std::size_t>(test.operands.size(), 1),
                           true};
  switch (test.op) {
    case Op::Column:
      return points;
    case Op::Equal:
    case Op::NotDistinct:
    case Op::IsNull:
    case Op::In:
      return truth ? points : ranges;
    case Op::NotEqual:
      return truth ? ranges : points;
    case Op::Like: {
      const ValueView pattern = test.operands[0].constant;
      const bool starts_open = pattern.has_bytes() && literal_prefix(pattern.bytes()).empty();
      return {truth && !starts_open ? Restriction::Ranges : Restriction::Anything};
    }
    default:
      return ranges;
  }
}

Restriction both(const Restriction& left, const Restriction& right) {
  const bool left_is_tighter =
      left.shape != right.shape ? left.shape > right.shape : left.points < right.points;
  Restriction result = left_is_tighter ? left : right;
  result.exact = left.exact && right.exact;
  return result;
}

Restriction either(const Restriction& left, const Restriction& right) {
  return {std::min(left.shape, right.shape), left.points + right.points, left.exact && right.exact};
}

ValueRanges intersect(const ValueRanges& left, const ValueRanges& right) {
  ValueRanges shared;
  for (auto one = left.begin(), other = right.begin(); one != left.end() && other != right.end();) {
    if (KeyRange range{std::max(one->low, other->low), std::min(one->high, other->high)};
        !range.empty()) {
      shared.push_back(std::move(range));
    }
    ++(one->high < other->high ? one : other);
  }
  return shared;
}

ValueRanges unite(ValueRanges ranges) {
  std::ranges::sort(ranges, {}, &KeyRange::low);
  ValueRanges united;
  for (KeyRange& range : ranges) {
    if (range.empty()) {
      continue;
    }
    if (united.empty() || united.back().high < range.low) {
      united.push_back(std::move(range));
    } else if (united.back().high < range.high) {
      united.back().high = std::move(range.high);
    }
  }
  return united;
}

ValueRanges subtract(KeyRange whole, ValueRanges parts) {
  ValueRanges rest;
  for (KeyRange& part : parts) {
    rest.push_back({std::exchange(whole.low, std::move(part.high)), std::move(part.low)});
  }
  rest.push_back(std::move(whole));
  std::erase_if(rest, [](const KeyRange& range) { return range.empty(); });
  return rest;
}

/// The encoded values of one field.
class Domain {
 public:
  explicit Domain(const Field& field) : field_(field) {}

  ValueRanges where(const Test& test, const Scope& scope, bool truth) const {
    if (test.op == Op::Column) {
      return {place_of(truth)};
    }
    if (test.op == Op::IsNull || test.op == Op::NotDistinct) {
      ValueRanges same = unite(
          {place_of(test.operands.empty() ? ValueView() : evaluate(test.operands[0], scope))});
      return truth ? same : subtract({}, std::move(same));
    }
    ValueRanges holding;
    bool saw_null = false;
    for (const Expr& operand : test.operands) {
      const ValueView value = evaluate(operand, scope);
      saw_null |= value.is_null();
      if (!value.is_null()) {
        holding.push_back(range_of(test.op, value));
      }
    }
    holding = unite(std::move(holding));
    if (truth != (test.op == Op::NotEqual)) {
      return holding;
    }
    return saw_null ? ValueRanges() : subtract(not_null(), std::move(holding));
  }

 private:
  std::string encode(ValueView value) const {
    std::string key;
    append_key(key, value, field_.descending);
    return key;
  }

  KeyRange not_null() const {
    KeyRange null = KeyRange::with_prefix(encode({}));
    return field_.descending ? KeyRange{{}, std::move(null.low)} : KeyRange{std::move(null.high)};
  }

  /// The value's own keys or, if the type lacks it, the empty range where they would be.
  KeyRange place_of(ValueView value) const {
    const Fit found = value.is_null() ? Fit() : fit(value, field_.type);
    if (found.kind == Fit::Kind::Exact) {
      return KeyRange::with_prefix(encode(found.value));
    }
    const bool is_inside = found.kind == Fit::Kind::JustAbove;
    const KeyRange beside = is_inside ? KeyRange::with_prefix(encode(found.value)) : not_null();
    const std::string& gap =
        (found.kind == Fit::Kind::BelowAll) != field_.descending ? beside.low : beside.high;
    return {gap, gap};
  }

  /// For `<>`, the values for which it fails.
  KeyRange range_of(Op op, ValueView value) const {
    if (op == Op::Like) {
      std::string start = encode(literal_prefix(value.bytes()));
      start.pop_back();  // The terminator, which in a descending field is itself `kAfterKeys`.
      return {start, start + std::string(kAfterKeys) + std::string(kAfterKeys)};
    }
    KeyRange place = place_of(value);
    switch (field_.descending ? mirrored(op) : op) {
      case Op::Less:
        return {not_null().low, std::move(place.low)};
      case Op::LessEqual:
        return {not_null().low, std::move(place.high)};
      case Op::Greater:
        return {std::move(place.high), not_null().high};
      case Op::GreaterEqual:
        return {std::move(place.low), not_null().high};
      default:
        return place;
    }
  }

  const Field& field_;
};

}  // namespace

Restriction restriction_of(const Expr& condition, std::uint32_t column, bool truth) {
  if (condition.op == Op::Not) {
    return restriction_of(condition.args[0], column, !truth);
  }
  if (condition.op == Op::And || condition.op == Op::Or) {
    const auto combine = (condition.op == Op::And) == truth ? both : either;
    Restriction result = restriction_of(condition.args[0], column, truth);
    for (const Expr& term : std::span(condition.args).subspan(1)) {
      result = combine(result, restriction_of(term, column, truth));
    }
    return result;
  }
  const std::optional<Test> test = as_test(condition, column);
  return test ? restriction_by(*test, truth) : Restriction();
}

Restriction restriction_of(const Conditions& conditions, std::uint32_t column) {
  Restriction result;
  for (const Expr* condition : conditions) {
    result = both(result, restriction_of(*condition, column));
  }
  return result;
}

ValueRanges ranges_of(const Expr& condition, const Field& field, const Scope& scope, bool truth) {
  if (condition.op == Op::Not) {
    return ranges_of(condition.args[0], field, scope, !truth);
  }
  if (condition.op == Op::And || condition.op == Op::Or) {
    const bool needs_all = (condition.op == Op::And) == truth;
    ValueRanges result(needs_all ? 1 : 0);
    for (const Expr& term : condition.args) {
      ValueRanges ranges = ranges_of(term, field, scope, truth);
      if (needs_all) {
        result = intersect(result, ranges);
      } else {
        std::ranges::move(ranges, std::back_inserter(result));
      }
    }
    return needs_all ? result : unite(std::move(result));
  }
  const std::optional<Test> test = as_test(condition, field.column);
  const bool restricts = test && restriction_by(*test, truth).shape != Restriction::Anything;
  return restricts ? Domain(field).where(*test, scope, truth) : ValueRanges(1);
}

ValueRanges ranges_of(const Conditions& conditions, const Field& field, const Scope& scope) {
  ValueRanges result = ranges_of(*conditions.front(), field, scope);
  for (const Expr* condition : std::span(conditions).subspan(1)) {
    result = intersect(result, ranges_of(*condition, field, scope));
  }
  return result;
}

const Expr* equal_operand(const Expr& condition, std::uint32_t column) {
  const std::optional<Test> test = as_test(condition, column);
  return test && test->op == Op::Equal ? test->operands.data() : nullptr;
}

}  // namespace ostraca::query
