#pragma once

#include <list>

#include "query/access.h"
#include "query/operators.h"
#include "query/page.h"

namespace ostraca::query {

struct PlanOptions {
  bool shortcuts = true;
  bool likes_key_order = false;  ///< See `Access`.
};

/// The operators that answer one query under one catalog, for any values of its parameters. It runs
/// many times, on one thread at a time. Borrows the catalog and the context.
class Plan {
 public:
  Plan(Query query, const Catalog& catalog, Context& context, const PlanOptions& options = {});

  const Query& query() const { return queries_.front(); }
  const Footprint& footprint() const { return footprint_; }

  /// The context has the snapshot and the parameters.
  void open() { root_->open({}); }
  /// The outputs of the next row, or null at the end.
  const ValueView* next() { return root_->next(); }
  void close() { root_->close(); }

  Page& page() { return *page_; }
  Operator& root() { return *root_; }

 private:
  OperatorPtr plan_query(const Query& query, bool likes_key_order);
  std::vector<Candidate> plan_rows(const Query& query, ColumnSet wanted,
                                   std::span<const SortTerm> order, bool limited,
                                   bool likes_key_order = false);
  std::vector<Candidate> plan_groups(const Query& query, std::span<const SortTerm> order);
  std::vector<Candidate> plan_on_views(const Query& query, std::span<const SortTerm> order);
  std::vector<Candidate> plan_aggregations(const Query& query);
  const Query& prefer_bitmap_values(const Query& query);
  std::optional<Candidate> plan_summary(const Query& query);
  std::optional<SummaryPart> plan_summary_part(const Query& query, const Aggregate& aggregate,
                                               bool& rejects);
  void finish_groups(Candidate& candidate, const Grouping& grouping,
                     std::span<const SortTerm> order);

  Footprint footprint_;
  const Planning planning_;
  // Operators borrow from these.
  std::list<Query> queries_;
  std::list<std::vector<SortTerm>> orders_;
  std::list<Expr> conditions_;

  Page* page_ = nullptr;
  OperatorPtr root_;
};

}  // namespace ostraca::query
