#pragma once

#include <functional>

#include "query/extent.h"
#include "query/operator.h"

// The operators that the planner needs no handle on. Each borrows the expressions that it is given.

namespace ostraca::query {

// lookup.cpp

/// The rows whose whole primary keys the extent lists, each from at most two shards.
OperatorPtr make_key_lookup(Context& context, const Extent& extent, const ColumnSet& wanted);

/// The rows that `pointers`, which is `input` or below it, leads to. Keeps their order.
OperatorPtr make_fetch(Context& context, OperatorPtr input, Pointers& pointers,
                       const Catalog& catalog, const Table& table, const ColumnSet& wanted);

// row_steps.cpp

OperatorPtr make_listing(Context& context, const Listing& listing);
/// Just `input` when there are no conditions.
OperatorPtr make_filter(Context& context, OperatorPtr input, Conditions conditions);
OperatorPtr make_projection(Context& context, OperatorPtr input, std::span<const Expr> outputs);

// sort.cpp

/// What is known of a sort's input.
struct Presorted {
  std::size_t terms = 0;  ///< The input delivers this many of the order's terms.
  bool jumps = false;     ///< It reaches an offset without reading the rows before.
};

/// Keeps the `kept` fields of each row. Spills past its share of memory.
OperatorPtr make_sort(Context& context, OperatorPtr input, std::span<const SortTerm> order,
                      std::vector<Field> kept, const Presorted& presorted = {});

// aggregation.cpp

/// Lets other threads read portions of an input.
struct Divisible {
  std::function<std::optional<std::uint64_t>()> entries;
  std::function<OperatorPtr(Context&)> make_input;
};

/// Group rows, before HAVING. Spills past its share of memory.
OperatorPtr make_aggregation(Context& context, OperatorPtr input, const Grouping& grouping,
                             Divisible divisible = {});

std::vector<std::string> group_column_names(const Grouping& grouping,
                                            std::span<const std::string> input_columns);

// summary.cpp

/// One row with the extent's count, from the directories.
OperatorPtr make_range_count(Context& context, Extent extent);

/// Where one aggregate's result is: a column of the first row of an input, or NULL if it has none.
struct SummaryPart {
  OperatorPtr input;
  std::uint32_t column = 0;
};

/// The one group row of a query with no GROUP BY, from a part for each aggregate.
OperatorPtr make_summary(Context& context, std::vector<SummaryPart> parts, const Grouping& grouping,
                         const Table& table);

}  // namespace ostraca::query
