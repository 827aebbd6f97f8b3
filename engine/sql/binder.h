#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "query/query.h"
#include "sql/names.h"
#include "sql/parameters.h"

namespace ostraca::sql {

/// Turns the syntax of expressions into typed expressions over one relation's row.
class Binder {
 public:
  /// `parameters` is null for text that is stored, which can have none. `table` names the row's
  /// columns; it is null where there is no row.
  explicit Binder(Parameters* parameters, const Table* table = nullptr, std::string_view alias = {})
      : parameters_(parameters), table_(table), alias_(alias) {}

  /// From now on, a name that is no column may be one of the items' aliases.
  void allow_aliases(std::span<const ast::SelectItem> items) { items_ = items; }

  /// `clause` is for errors. With `aggregates`, each aggregate call joins that list, and stands as
  /// a column past the row's last.
  Expr bind(const ast::Expr& node, std::string_view clause,
            std::vector<Aggregate>* aggregates = nullptr);

  /// Appends the terms that must all hold.
  void bind_condition(const ast::Expr& node, std::string_view clause, std::vector<Expr>& terms,
                      std::vector<Aggregate>* aggregates = nullptr);

  /// For a place that checks the type of each value when it comes.
  Expr bind_input(const ast::Expr& node, std::string_view clause);

  std::uint32_t row_width() const {
    return table_ != nullptr ? static_cast<std::uint32_t>(table_->columns.size()) : 0;
  }
  void check_qualifier(const ast::Expr& node) const;

 private:
  Expr bind_node(const ast::Expr& node);
  std::vector<Expr> bind_arguments(const ast::Expr& node);
  Expr bind_column(const ast::Expr& node);
  Expr bind_call(const ast::Expr& node);
  Expr bind_aggregate(const ast::Expr& node, AggregateKind kind);
  Expr combine(const ast::Expr& node, std::vector<Expr> args);
  Expr operate(Op op, std::vector<Expr> args);
  Expr compare(Op op, const Expr& shared, Expr other);
  void count_repeated(const Expr& expr);
  Parameters& parameters(const ast::Expr& node, std::string_view what) const;

  Parameters* const parameters_;
  const Table* const table_;
  const std::string_view alias_;
  std::span<const ast::SelectItem> items_;
  std::string_view clause_;
  std::vector<Aggregate>* aggregates_ = nullptr;
  std::size_t repeated_nodes_ = 0;
};

/// `value` converted for the column, as far as that can be checked before it is known.
Expr assign_to(const Table& table, const catalog::Column& column, Expr value,
               std::uint32_t position);

}  // namespace ostraca::sql
