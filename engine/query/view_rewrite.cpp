#include "query/view_rewrite.h"

#include "query/coarser_groups.h"
#include "query/value_ranges.h"
#include "types/expression_builder.h"

namespace ostraca::query {
namespace {

using catalog::View;

template <class Matches>
std::optional<std::size_t> find_aggregate_in(const View& view, const Matches& matches) {
  const auto found = std::ranges::find_if(view.aggregates, matches);
  return found == view.aggregates.end()
             ? std::nullopt
             : std::optional<std::size_t>(found - view.aggregates.begin());
}

/// The view must hold every row that the query reads, and tell them from the rest by its groups.
bool rewrite_filters(const View& view, const std::vector<Expr>& filters,
                     std::vector<Expr>& rewritten) {
  const auto is_in = [](const std::vector<Expr>& list, const Expr& expr) {
    return std::ranges::find(list, expr) != list.end();
  };
  for (const Expr& filter : filters) {
    if (!is_in(view.filters, filter)) {
      std::optional<Expr> over_groups = express_over_groups(filter, view.groups);
      if (!over_groups) {
        return false;
      }
      rewritten.push_back(std::move(*over_groups));
    }
  }
  return std::ranges::all_of(view.filters,
                             [&](const Expr& filter) { return is_in(filters, filter); });
}

/// Whether no two of the view's rows that pass the filters fall into one of the groups.
bool has_one_row_per_group(const View& view, const std::vector<Expr>& filters,
                           const std::vector<Expr>& groups) {
  for (std::uint32_t column = 0; column < view.groups.size(); ++column) {
    const bool is_group =
        std::ranges::find(groups, make_column(column, view.groups[column].type)) != groups.end();
    if (!is_group && !restriction_of(borrow(filters), column).is_single()) {
      return false;
    }
  }
  return true;
}

/// Reads each result from the view, if it has them all.
bool read_results(const View& view, const Grouping& grouping, std::span<const SortTerm> order,
                  Query& rewritten) {
  for (const Aggregate& aggregate : grouping.aggregates) {
    const auto kept =
        find_aggregate_in(view, [&](const Aggregate& other) { return other == aggregate; });
    if (!kept) {
      return false;
    }
    rewritten.outputs.push_back(make_column(view.result_column(*kept), aggregate.type));
  }
  const auto over_view = [&](const Expr& expr) {
    return substitute(expr,
                      [&](const Expr& part) {
                        return part.op == Op::Column ? std::optional(rewritten.outputs[part.index])
                                                     : std::nullopt;
                      })
        .value();
  };
  std::ranges::transform(grouping.having, std::back_inserter(rewritten.filters), over_view);
  for (const SortTerm& term : order) {
    rewritten.order.push_back({over_view(term.expr), term.descending});
  }
  return true;
}

bool add_total(const View& view, Aggregate aggregate, bool one_row_per_group, Grouping& totals) {
  // SUM and AVG keep the same state.
  const auto kept = find_aggregate_in(view, [&](const Aggregate& other) {
    return (other.kind == aggregate.kind || (other.is_sum() && aggregate.is_sum())) &&
           other.distinct == aggregate.distinct && other.argument == aggregate.argument;
  });
  if (kept && (!aggregate.distinct || one_row_per_group)) {
    aggregate.distinct = false;
    totals.partials.emplace_back(view.partial_column(*kept));
    totals.aggregates.push_back(std::move(aggregate));
    return true;
  }
  // An aggregate that ignores repeats can read the groups as it would the rows.
  std::optional<Expr> argument = express_over_groups(aggregate.argument, view.groups);
  if (!aggregate.ignores_repeats() || !argument || view.groups.empty()) {
    return false;
  }
  aggregate.argument = std::move(*argument);
  totals.partials.emplace_back();
  totals.aggregates.push_back(std::move(aggregate));
  return true;
}

}  // namespace

std::optional<Query> rewrite_onto(const catalog::Table& view_table, const Query& query,
                                  std::span<const SortTerm> order) {
  const View& view = view_table.view.value();
  const Grouping& grouping = query.grouping.value();
  Query rewritten{.from = {&view_table}};
  // A view with no groups has a row even when its table has none.
  if (view_table.building || (view.groups.empty() && !grouping.groups.empty()) ||
      !rewrite_filters(view, query.filters, rewritten.filters)) {
    return std::nullopt;
  }
  Grouping totals{.having = grouping.having};
  for (const Expr& group : grouping.groups) {
    std::optional<Expr> over_groups = express_over_groups(group, view.groups);
    if (!over_groups) {
      return std::nullopt;
    }
    totals.groups.push_back(std::move(*over_groups));
  }
  const bool one_row_per_group = has_one_row_per_group(view, rewritten.filters, totals.groups);
  rewritten.outputs = totals.groups;
  if (one_row_per_group && !grouping.groups.empty() &&
      read_results(view, grouping, order, rewritten)) {
    return rewritten;
  }
  for (const Aggregate& aggregate : grouping.aggregates) {
    if (!add_total(view, aggregate, one_row_per_group, totals)) {
      return std::nullopt;
    }
  }
  rewritten.outputs.clear();
  rewritten.grouping = std::move(totals);
  return rewritten;
}

}  // namespace ostraca::query
