#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"

namespace ostraca::query {

struct Context;
struct Query;

struct SortTerm {
  Expr expr;
  bool descending = false;
};

/// A few rows that are made up on demand: a system table, or the one row of a query with no FROM.
struct Listing {
  std::string name;
  std::vector<std::string> column_names;
  std::vector<DataType> column_types;
  std::function<std::vector<std::vector<Value>>(const Context&)> rows;
  std::vector<const catalog::Table*> tables_read;
};

/// Exactly one of these is set.
struct Relation {
  const catalog::Table* table = nullptr;
  std::shared_ptr<const Listing> listing;
  std::shared_ptr<const Query> subquery;

  std::vector<DataType> column_types() const;
};

/// Turns the relation's rows into group rows: the groups, then each aggregate's result.
struct Grouping {
  std::vector<Expr> groups;
  std::vector<Aggregate> aggregates;
  /// Empty, or for each aggregate the column that holds its partial state, when a view has that.
  std::vector<std::optional<std::uint32_t>> partials;
  std::vector<Expr> having;  ///< All must hold for the group row.

  bool only_counts_rows() const {
    return partials.empty() && std::ranges::all_of(aggregates, &Aggregate::counts_rows);
  }
  std::vector<DataType> column_types() const;
};

/// A bound SELECT. It says what to answer, and nothing of how.
struct Query {
  Relation from;
  std::vector<Expr> filters;  ///< All must hold.
  std::optional<Grouping> grouping;

  // These read the group row if there is a grouping, else the relation's.
  std::vector<Expr> outputs;
  std::vector<SortTerm> order;

  // These read no row.
  std::optional<Expr> limit;
  std::optional<Expr> offset;
  std::optional<Expr> token;
  bool before = false;
  /// The parameter that holds the statement's time, which a token must not depend on.
  std::optional<std::uint32_t> clock_parameter;

  /// Of the row that `outputs` and `order` read.
  std::vector<DataType> row_types() const {
    return grouping ? grouping->column_types() : from.column_types();
  }
};

/// Borrowed expressions that must all hold.
using Conditions = std::vector<const Expr*>;

Conditions borrow(const std::vector<Expr>& conditions);

/// Appends the terms of `condition` that must each hold for it to hold.
void split_conjunction(Expr condition, std::vector<Expr>& terms);

/// Sets `columns[i]` for each column i that the expression reads.
void mark_columns(const Expr& expr, std::vector<bool>& columns);

/// The expression with each outermost part for which `replacement` gives one replaced, or nothing
/// if that leaves a column unreplaced.
std::optional<Expr> substitute(const Expr& expr,
                               const std::function<std::optional<Expr>(const Expr&)>& replacement);

/// `expr` as a function of `parts`, which become columns 0, 1 and so on, if it is one.
std::optional<Expr> express_over(const Expr& expr, std::span<const Expr> parts);

/// The position of `item`, which is appended unless it is there.
template <class T>
std::uint32_t intern(std::vector<T>& items, T item) {
  const auto position = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
  if (position == items.size()) {
    items.push_back(std::move(item));
  }
  return static_cast<std::uint32_t>(position);
}

}  // namespace ostraca::query
