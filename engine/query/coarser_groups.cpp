#include "query/coarser_groups.h"

#include "types/calendar.h"
#include "types/expression_builder.h"
#include "types/scalar_function.h"

namespace ostraca::query {
namespace {

using calendar::Part;

/// A call whose result is the same throughout each `unit` of its last argument.
struct Grain {
  Part unit;
  bool is_start;  ///< Whether the result is the start of that unit.
};

std::optional<Grain> grain_of(const Expr& expr) {
  const std::string_view name = expr.op == Op::Function ? scalar_function(expr.index).name : "";
  if (name == "DATE") {
    return Grain{Part::Day, true};
  }
  if (name == "YEAR" || name == "MONTH" || name == "DAY" || name == "HOUR") {
    return Grain{calendar::unit_named(name), false};
  }
  if (name == "DATE_TRUNC" && !expr.args[0].constant.is_null()) {
    return Grain{calendar::unit_named(expr.args[0].constant.view().bytes()), true};
  }
  return std::nullopt;
}

// Weeks straddle months and years.
bool nests_in(Part fine, Part coarse) {
  return fine == coarse || (fine < coarse && fine != Part::Week);
}

}  // namespace

std::optional<Expr> express_over_groups(const Expr& expr, std::span<const Expr> groups) {
  return substitute(expr, [groups](const Expr& part) -> std::optional<Expr> {
    if (std::ranges::find(groups, part) != groups.end()) {
      return express_over(part, groups);
    }
    const std::optional<Grain> coarse = grain_of(part);
    for (std::uint32_t column = 0; coarse && column < groups.size(); ++column) {
      const Expr& group = groups[column];
      const std::optional<Grain> fine = grain_of(group);
      if (fine && fine->is_start && nests_in(fine->unit, coarse->unit) &&
          group.args.back() == part.args.back()) {
        Expr call = part;
        call.args.back() = make_cast(make_column(column, group.type), part.args.back().type);
        return call;
      }
    }
    return std::nullopt;
  });
}

std::optional<Query> rewrite_onto_distinct_values(const Query& query) {
  Grouping grouping = query.grouping.value();
  if (grouping.aggregates.empty() ||
      !std::ranges::all_of(grouping.aggregates, &Aggregate::ignores_repeats)) {
    return std::nullopt;
  }
  std::vector<Expr> columns;
  const auto renumber = [&](Expr& part) {
    if (part.op == Op::Column) {
      part.index = intern(columns, part);
    }
  };
  for (Expr& group : grouping.groups) {
    walk(group, renumber);
  }
  for (Aggregate& aggregate : grouping.aggregates) {
    walk(aggregate.argument, renumber);
  }
  if (columns.empty()) {
    return std::nullopt;
  }
  const auto values = std::make_shared<Query>(Query{query.from, query.filters, Grouping{columns}});
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    values->outputs.push_back(make_column(column, columns[column].type));
  }
  return Query{.from = {.subquery = values}, .grouping = std::move(grouping)};
}

}  // namespace ostraca::query
