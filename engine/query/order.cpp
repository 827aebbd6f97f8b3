#include "query/order.h"

#include <numeric>

#include "query/value_ranges.h"
#include "types/expression_builder.h"

namespace ostraca::query {
namespace {

std::vector<std::uint32_t> key_of_rows(const Query& query, std::size_t columns) {
  if (!query.grouping && query.from.table != nullptr) {
    return query.from.table->key;
  }
  std::vector<std::uint32_t> key(query.grouping ? query.grouping->groups.size() : columns);
  std::iota(key.begin(), key.end(), 0);
  return key;
}

std::vector<Expr> filters_on_groups(const Query& query) {
  std::vector<Expr> filters = query.grouping->having;
  for (const Expr& filter : query.filters) {
    if (std::optional<Expr> over_groups = express_over(filter, query.grouping->groups)) {
      filters.push_back(std::move(*over_groups));
    }
  }
  return filters;
}

}  // namespace

std::vector<SortTerm> complete_order(const Query& query) {
  if (query.order.empty()) {
    return {};
  }
  const std::vector<DataType> types = query.row_types();
  const std::vector<std::uint32_t> key = key_of_rows(query, types.size());
  const std::vector<Expr> group_filters =
      query.grouping ? filters_on_groups(query) : std::vector<Expr>();
  const Conditions filters = borrow(query.grouping ? group_filters : query.filters);

  std::vector<SortTerm> order;
  std::vector<bool> sorted(types.size());
  const auto is_decided = [&](std::uint32_t column) {
    return sorted[column] || restriction_of(filters, column).is_single();
  };
  const auto add = [&](const Expr& expr, bool descending) {
    const bool is_column = expr.op == Op::Column;
    if (is_column ? !is_decided(expr.index) : contains(expr, Op::Column)) {
      order.push_back({expr, descending});
    }
    if (is_column) {
      sorted[expr.index] = true;
    }
  };
  for (const SortTerm& term : query.order) {
    if (!std::ranges::all_of(key, is_decided)) {
      add(term.expr, term.descending);
    }
  }
  for (const std::uint32_t column : key) {
    add(make_column(column, types[column]), query.order.back().descending);
  }
  return order;
}

}  // namespace ostraca::query
