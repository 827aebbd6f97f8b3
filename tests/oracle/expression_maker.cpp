#include "oracle/expression_maker.h"

#include <algorithm>
#include <array>

namespace ostraca::oracle {
namespace {

using enum Type;

struct Function {
  Type argument;
  Type result;
  const char* ours;
  const char* theirs = ours;
};

constexpr auto kFunctions = std::to_array<Function>({
    {BigInt, BigInt, "({} + 1)"},
    {BigInt, BigInt, "(3 - {})"},
    {BigInt, BigInt, "({} % 3)"},
    {BigInt, BigInt, "({} / 4)"},
    {BigInt, BigInt, "(7 % {})"},
    {BigInt, BigInt, "ABS({})"},
    {BigInt, BigInt, "COALESCE({}, 0)"},
    {BigInt, BigInt, "NULLIF({}, 1)"},
    {BigInt, Boolean, "({} > 2)"},
    {BigInt, Double, "CAST({} AS DOUBLE)"},
    {BigInt, Text, "CASE WHEN {} < 1 THEN 'a' ELSE 'b' END"},
    {Double, Double, "({} + 0.5)"},
    {Double, Double, "(- {})"},
    {Double, BigInt, "CAST({} AS BIGINT)"},
    {Decimal, Decimal, "({} - 0.25)"},
    {Decimal, Decimal, "ABS({})"},
    {Decimal, BigInt, "SIGN({})"},
    {Text, Text, "SUBSTR({}, 1, 1)"},
    {Text, Text, "({} || 'b')"},
    {Text, Text, "COALESCE({}, '')"},
    {Text, BigInt, "LENGTH({})"},
    {Text, Boolean, "({} IS NULL)"},
    {Blob, BigInt, "LENGTH({})"},
    {Boolean, Boolean, "(NOT {})"},
    {Date, Date, "({} + 1)", "DATE({}, '+1 day')"},
    {Date, Date, "DATE_TRUNC('month', {})", "DATE({}, 'start of month')"},
    {Date, BigInt, "MONTH({})", "CAST(SUBSTR({}, 6, 2) AS INT)"},
    {Timestamp, Date, "DATE({})", "SUBSTR({}, 1, 10)"},
    {Timestamp, Timestamp, "DATE_TRUNC('month', {})", "(SUBSTR({}, 1, 7) || '-01 00:00:00')"},
    {Timestamp, BigInt, "HOUR({})", "CAST(SUBSTR({}, 12, 2) AS INT)"},
});

bool is_summable(const Term& term) {
  return term.domain.is_number() && !term.domain.extreme;
}

Terms summable(Terms terms) {
  std::erase_if(terms, [](const Term& term) { return !is_summable(term); });
  return terms;
}

Term total_of(const Term& term, const char* call) {
  Domain domain = term.domain;
  domain.size *= 3;
  domain.extreme = true;
  return {fill(call, {term.sql}), domain};
}

Term mean_of(const Term& term, const char* call) {
  Term mean = total_of(term, call);
  if (term.domain.type == Decimal) {
    mean.sql.theirs =
        "ROUND(" + mean.sql.theirs + ", " + std::to_string(term.domain.scale + 6) + ")";
  } else {
    mean.domain.type = Double;
  }
  return mean;
}

}  // namespace

Sql ExpressionMaker::constant(const Value& value) {
  return shape_.percent(parameter_percent_) ? parameter(value) : literal(value);
}

Term ExpressionMaker::scalar(const Terms& columns) {
  Term term = shape_.pick(columns);
  if (is_summable(term) && shape_.percent(10)) {
    term = arithmetic(term, columns);
  }
  while (shape_.percent(25)) {
    term = apply_function(term, false);
  }
  return term;
}

Terms ExpressionMaker::scalars(const Terms& columns, int most) {
  Terms terms;
  for (int count = shape_.between(1, most); count > 0; --count) {
    const Term term = scalar(columns);
    const auto same = [&](const Term& other) { return other.sql.ours == term.sql.ours; };
    if (std::ranges::none_of(terms, same)) {
      terms.push_back(term);
    }
  }
  return terms;
}

Term ExpressionMaker::changed(const Term& term) {
  return apply_function(term, true);
}

Term ExpressionMaker::apply_function(const Term& term, bool keep_type) {
  std::vector<Function> fitting;
  for (const Function& function : kFunctions) {
    if (function.argument == term.domain.type &&
        (!keep_type || function.result == function.argument)) {
      fitting.push_back(function);
    }
  }
  if (fitting.empty() || term.domain.extreme) {
    return term;
  }
  const Function& function = shape_.pick(fitting);
  const int scale = function.result == Decimal ? term.domain.scale : 0;
  return {fill({function.ours, function.theirs}, {term.sql}),
          {.type = function.result, .scale = scale}};
}

Term ExpressionMaker::arithmetic(const Term& left, const Terms& columns) {
  const Terms numbers = summable(columns);
  const Term& right = shape_.pick(numbers);
  const auto has = [&](Type type) { return left.domain.type == type || right.domain.type == type; };
  Domain domain = {.scale = std::max(left.domain.scale, right.domain.scale)};
  if (has(Double) || has(Decimal)) {
    domain.type = has(Double) ? Double : Decimal;
    return {fill(shape_.one_of({"({} + {})", "({} * 2 - {})"}), {left.sql, right.sql}), domain};
  }
  const char* pattern = shape_.one_of({"({} + {})", "({} % 9 * {})", "({} / {})", "({} % {})"});
  return {fill(pattern, {left.sql, right.sql}), domain};
}

Term ExpressionMaker::aggregate(const Terms& columns, bool for_view) {
  const Domain counts = {.type = BigInt, .size = 6};
  const Terms numbers = summable(columns);
  const Term any = scalar(columns);
  if (!numbers.empty() && shape_.percent(40)) {
    const Term& number = is_summable(any) ? any : shape_.pick(numbers);
    const bool distinct = !for_view && shape_.percent(10);
    return shape_.percent(65) ? total_of(number, distinct ? "SUM(DISTINCT {})" : "SUM({})")
                              : mean_of(number, distinct ? "AVG(DISTINCT {})" : "AVG({})");
  }
  switch (shape_.below(6)) {
    case 0:
      return {fill("MIN({})", {any.sql}), any.domain};
    case 1:
      return {fill("MAX({})", {any.sql}), any.domain};
    case 2:
      return {fill("COUNT({})", {any.sql}), counts};
    case 3:
      return {fill("COUNT(DISTINCT {})", {any.sql}), counts};
    default:
      return {"COUNT(*)", counts};
  }
}

Sql ExpressionMaker::condition(const Terms& terms, int depth) {
  if (depth == 0 || shape_.percent(30)) {
    return test(terms);
  }
  if (shape_.percent(20)) {
    return fill("(NOT {})", {condition(terms, depth - 1)});
  }
  const char* pattern = shape_.one_of({"({} AND {})", "({} OR {})"});
  return fill(pattern, {condition(terms, depth - 1), condition(terms, depth - 1)});
}

Sql ExpressionMaker::free_condition(const Terms& columns) {
  return condition(shape_.percent(70) ? columns : scalars(columns, 4), 2);
}

Sql ExpressionMaker::test(const Terms& terms) {
  const Term& term = shape_.pick(terms);
  const Term& other = shape_.pick(terms);
  if (term.domain.type == Boolean && shape_.percent(50)) {
    return term.sql;
  }
  if (term.domain.type == Text && shape_.percent(20)) {
    return like(term);
  }
  const bool comparable =
      term.domain.type == other.domain.type || (is_summable(term) && is_summable(other));
  if (comparable && shape_.percent(6)) {
    return fill(shape_.one_of({"{} = {}", "{} < {}", "{} >= {}"}), {term.sql, other.sql});
  }
  switch (shape_.below(12)) {
    case 0:
      return fill(shape_.one_of({"{} IS NULL", "{} IS NOT NULL"}), {term.sql});
    case 1:
      return fill("{} <> {}", {term.sql, comparand(term)});
    case 2:
      return fill(shape_.one_of({"{} IN ({})", "{} NOT IN ({})"}), {term.sql, in_list(term)});
    case 3:
      return fill("{} NOT BETWEEN {} AND {}", {term.sql, comparand(term), comparand(term)});
    default:
      return shape_.percent(50) ? equality(term) : range(term);
  }
}

Sql ExpressionMaker::equality(const Term& term) {
  switch (shape_.below(12)) {
    case 0:
      return fill("{} IS NULL", {term.sql});
    case 1:
    case 2:
      return fill("{} IN ({})", {term.sql, in_list(term)});
    case 3:
      return fill("{} = {}", {comparand(term, 0), term.sql});
    default:
      return fill("{} = {}", {term.sql, comparand(term, 0)});
  }
}

Sql ExpressionMaker::range(const Term& term) {
  const char* above = shape_.one_of({"{} > {}", "{} >= {}"});
  const char* below = shape_.one_of({"{} < {}", "{} <= {}"});
  switch (shape_.below(7)) {
    case 0:
      return fill("{} BETWEEN {} AND {}", {term.sql, comparand(term), comparand(term)});
    case 1:
      return fill("({} AND {})", {fill(shape_.one_of({above, below}), {term.sql, comparand(term)}),
                                  fill(below, {term.sql, comparand(term)})});
    case 2:
      return fill(shape_.one_of({above, below}), {comparand(term), term.sql});
    default:
      return fill(shape_.one_of({above, below}), {term.sql, comparand(term)});
  }
}

Sql ExpressionMaker::like(const Term& term) {
  const char* pattern = values_.one_of({"a%", "B%", "é%", "ab%", "a", "", "%", "%b", "_", "a_%"});
  const char* form = shape_.percent(75) ? "{} LIKE {}" : "{} NOT LIKE {}";
  return fill(form, {term.sql, constant(pattern)});
}

Sql ExpressionMaker::in_list(const Term& term) {
  std::vector<Sql> items(shape_.between(1, 5));
  for (std::size_t index = 0; index < items.size(); ++index) {
    items[index] = comparand(term, index);
  }
  return join(items);
}

Sql ExpressionMaker::comparand(const Term& term) {
  return comparand(term, values_.next());
}

Sql ExpressionMaker::comparand(const Term& term, std::size_t sample) {
  Value value = term.domain.draw(values_);
  if (!term.samples.empty() && values_.percent(80)) {
    const Value& held = term.samples[sample % term.samples.size()];
    if (!held.is_null() && is_exact(held)) {
      value = held;
    }
  }
  if (values_.percent(2)) {
    value = {};
  }
  return values_.percent(30) ? retyped(value) : constant(value);
}

/// A constant of another type that can be compared with the value's.
Sql ExpressionMaker::retyped(const Value& value) {
  if (value.type() == Date && values_.percent(30)) {
    return constant(value.as<ostraca::Date>() + std::chrono::hours(5));
  }
  if (value.type() == Timestamp && values_.percent(30)) {
    const auto day = std::chrono::floor<std::chrono::days>(value.as<ostraca::Timestamp>());
    Sql midnight = constant(day);
    midnight.theirs = literal(ostraca::Timestamp(day)).theirs;
    return midnight;
  }
  const bool is_time = value.type() == Date || value.type() == Timestamp;
  if (is_time || (!value.is_null() && value.type() != Blob && values_.percent(15))) {
    Sql quoted = constant(value.to_string());
    quoted.theirs = literal(value).theirs;
    return quoted;
  }
  return constant(as_other_number(value, values_));
}

}  // namespace ostraca::oracle
