#include "query/plan.h"

#include "query/bitmap_operators.h"
#include "query/coarser_groups.h"
#include "query/explain.h"
#include "query/order.h"
#include "query/view_rewrite.h"
#include "types/expression_builder.h"
#include "types/record.h"

namespace ostraca::query {
namespace {

constexpr double kAggregateCost = 30;
constexpr double kBitmapStepCost = 2000;

ColumnSet columns_of(const Query& query, std::span<const SortTerm> order, std::size_t width) {
  ColumnSet wanted(width);
  for (const Expr& output : query.outputs) {
    mark_columns(output, wanted);
  }
  for (const SortTerm& term : order) {
    mark_columns(term.expr, wanted);
  }
  return wanted;
}

ColumnSet columns_of(const Grouping& grouping, std::size_t width) {
  ColumnSet wanted(width);
  for (const Expr& group : grouping.groups) {
    mark_columns(group, wanted);
  }
  for (std::size_t i = 0; i < grouping.aggregates.size(); ++i) {
    if (!grouping.partials.empty() && grouping.partials[i]) {
      wanted[*grouping.partials[i]] = true;
    } else {
      mark_columns(grouping.aggregates[i].argument, wanted);
    }
  }
  return wanted;
}

Candidate only_way(OperatorPtr root) {
  return {.root = std::move(root), .entries = [] { return 0; }, .dominates = true};
}

}  // namespace

Plan::Plan(Query query, const Catalog& catalog, Context& context, const PlanOptions& options)
    : planning_{context, catalog, footprint_, options.shortcuts}, queries_(1) {
  queries_.front() = std::move(query);
  root_ = measure(context, plan_query(queries_.front(), options.likes_key_order));
}

OperatorPtr Plan::plan_query(const Query& query, bool likes_key_order) {
  const std::span<const SortTerm> order = orders_.emplace_back(complete_order(query));
  const std::vector<DataType> types = query.row_types();
  const ColumnSet wanted = columns_of(query, order, types.size());
  std::vector<Candidate> candidates = query.grouping
                                          ? plan_groups(query, order)
                                          : plan_rows(query, wanted, order, query.limit.has_value(),
                                                      likes_key_order && order.empty());
  auto page = std::make_unique<Page>(planning_.context,
                                     make_choice(planning_.context, std::move(candidates)), query,
                                     order, wanted_fields(types, wanted));
  page_ = page.get();  // A subquery is planned first, so this ends up as the outermost.
  return make_projection(planning_.context, std::move(page), query.outputs);
}

// The relation's rows that pass the filters.
std::vector<Candidate> Plan::plan_rows(const Query& query, ColumnSet wanted,
                                       std::span<const SortTerm> order, bool limited,
                                       bool likes_key_order) {
  const Relation& from = query.from;
  if (from.table != nullptr) {
    return list_candidates(planning_, {*from.table, borrow(query.filters), std::move(wanted), order,
                                       limited, likes_key_order});
  }
  if (from.listing != nullptr) {
    std::ranges::for_each(from.listing->tables_read,
                          [this](const Table* table) { footprint_.add(*table); });
  }
  OperatorPtr rows = from.subquery ? plan_query(*from.subquery, false)
                                   : make_listing(planning_.context, *from.listing);
  rows = make_filter(planning_.context, std::move(rows), borrow(query.filters));
  if (!order.empty()) {
    rows = make_sort(planning_.context, std::move(rows), order,
                     wanted_fields(from.column_types(), wanted));
  }
  std::vector<Candidate> candidates;
  candidates.push_back(only_way(std::move(rows)));
  return candidates;
}

// The group rows that pass HAVING.
std::vector<Candidate> Plan::plan_groups(const Query& query, std::span<const SortTerm> order) {
  const bool has_shortcuts = planning_.shortcuts && query.from.table != nullptr;
  std::optional<Candidate> summary = has_shortcuts ? plan_summary(query) : std::nullopt;
  std::vector<Candidate> candidates;
  if (has_shortcuts && (!summary || summary->rejects)) {
    candidates = plan_on_views(query, order);
  }
  if (summary && candidates.empty()) {
    finish_groups(candidates.emplace_back(std::move(*summary)), *query.grouping, order);
  }
  if (const auto best = std::ranges::find_if(candidates, &Candidate::dominates);
      best != candidates.end()) {
    std::iter_swap(best, candidates.begin());
    candidates.resize(1);
    return candidates;
  }
  const Query& rest = has_shortcuts && candidates.empty() ? prefer_bitmap_values(query) : query;
  for (Candidate& candidate : plan_aggregations(rest)) {
    finish_groups(candidates.emplace_back(std::move(candidate)), *rest.grouping, order);
  }
  return candidates;
}

const Query& Plan::prefer_bitmap_values(const Query& query) {
  std::optional<Query> rewritten = rewrite_onto_distinct_values(query);
  return rewritten && BitmapCount::can_answer(*query.from.table, borrow(query.filters),
                                              *rewritten->from.subquery->grouping)
             ? queries_.emplace_back(std::move(*rewritten))
             : query;
}

void Plan::finish_groups(Candidate& candidate, const Grouping& grouping,
                         std::span<const SortTerm> order) {
  candidate.root =
      make_filter(planning_.context, std::move(candidate.root), borrow(grouping.having));
  if (!order.empty()) {
    candidate.root = make_sort(planning_.context, std::move(candidate.root), order,
                               fields_of(grouping.column_types()));
  }
  candidate.streams = false;
}

std::vector<Candidate> Plan::plan_on_views(const Query& query, std::span<const SortTerm> order) {
  std::vector<Candidate> candidates;
  for (const Table* view : planning_.catalog.views_of(*query.from.table)) {
    std::optional<Query> found = rewrite_onto(*view, query, order);
    if (!found) {
      continue;
    }
    const Query& rewritten = queries_.emplace_back(std::move(*found));
    if (rewritten.grouping) {
      for (Candidate& candidate : plan_aggregations(rewritten)) {
        finish_groups(candidates.emplace_back(std::move(candidate)), *rewritten.grouping, order);
      }
      continue;
    }
    std::vector<Candidate> direct =
        plan_rows(rewritten, columns_of(rewritten, rewritten.order, view->columns.size()),
                  rewritten.order, query.limit.has_value(), order.empty());
    for (Candidate& candidate : direct) {
      candidate.root =
          make_projection(planning_.context, std::move(candidate.root), rewritten.outputs);
    }
    candidates.insert(candidates.begin(), std::move_iterator(direct.begin()),
                      std::move_iterator(direct.end()));
  }
  return candidates;
}

std::vector<Candidate> Plan::plan_aggregations(const Query& query) {
  const Grouping& grouping = *query.grouping;
  const Table* table = query.from.table;
  std::vector<Candidate> candidates =
      plan_rows(query, columns_of(grouping, query.from.column_types().size()), {}, false);
  for (Candidate& candidate : candidates) {
    candidate.root = make_aggregation(planning_.context, std::move(candidate.root), grouping,
                                      {candidate.entries, candidate.make_again});
    candidate.match_cost += kAggregateCost;
    // It must read all of its input, so a coarser view may yet be quicker.
    candidate.dominates &= !candidate.make_again;
  }
  const Conditions filters = borrow(query.filters);
  if (planning_.shortcuts && table != nullptr && !candidates.front().dominates &&
      BitmapCount::can_answer(*table, filters, grouping)) {
    footprint_.add_bitmaps(*table);
    auto count = std::make_unique<BitmapCount>(planning_.context, planning_.catalog, *table,
                                               filters, grouping);
    const auto steps = [bitmaps = count.get()] { return bitmaps->count_steps(); };
    candidates.insert(candidates.begin(),
                      {.root = std::move(count), .entries = steps, .entry_cost = kBitmapStepCost});
  }
  return candidates;
}

// Without GROUP BY, counts come from directories and MIN and MAX from the ends of an index.
std::optional<Candidate> Plan::plan_summary(const Query& query) {
  const Grouping& grouping = *query.grouping;
  if (!grouping.groups.empty() || grouping.aggregates.empty()) {
    return std::nullopt;
  }
  std::vector<SummaryPart> parts;
  bool rejects = false;
  for (const Aggregate& aggregate : grouping.aggregates) {
    std::optional<SummaryPart> part = plan_summary_part(query, aggregate, rejects);
    if (!part) {
      return std::nullopt;
    }
    parts.push_back(std::move(*part));
  }
  const bool is_one_count =
      parts.size() == 1 && grouping.aggregates[0].kind == AggregateKind::Count;
  Candidate summary = only_way(is_one_count ? std::move(parts[0].input)
                                            : make_summary(planning_.context, std::move(parts),
                                                           grouping, *query.from.table));
  summary.rejects = rejects;
  return summary;
}

std::optional<SummaryPart> Plan::plan_summary_part(const Query& query, const Aggregate& aggregate,
                                                   bool& rejects) {
  const Table& table = *query.from.table;
  const Expr& argument = aggregate.argument;
  Conditions conditions = borrow(query.filters);
  if (aggregate.distinct || (argument.op != Op::Column && !aggregate.counts_rows())) {
    return std::nullopt;
  }
  if (argument.op == Op::Column && !table.columns[argument.index].not_null) {
    conditions.push_back(
        &conditions_.emplace_back(make_operation(Op::Not, make_operation(Op::IsNull, argument))));
  }
  if (aggregate.kind == AggregateKind::Count) {
    std::optional<Extent> extent = find_exact_extent(planning_, table, conditions);
    return extent
               ? std::optional(SummaryPart{make_range_count(planning_.context, std::move(*extent))})
               : std::nullopt;
  }
  if (!aggregate.is_extreme()) {
    return std::nullopt;
  }
  std::vector<SortTerm>& order = orders_.emplace_back();
  if (!restriction_of(conditions, argument.index).is_single()) {
    order.push_back({argument, aggregate.kind == AggregateKind::Max});
  }
  ColumnSet wanted(table.columns.size());
  wanted[argument.index] = true;
  std::vector<Candidate> candidates =
      list_candidates(planning_, {table, conditions, wanted, order, true});
  if (std::ranges::none_of(candidates, &Candidate::streams)) {
    return std::nullopt;
  }
  rejects |= !candidates.front().dominates;
  return SummaryPart{make_choice(planning_.context, std::move(candidates)), argument.index};
}

}  // namespace ostraca::query
