#pragma once

#include <optional>

#include "oracle/expression_maker.h"

namespace ostraca::oracle {

struct Query {
  Sql select;  ///< Up to the end of ORDER BY.
  Sql limit;   ///< LIMIT and OFFSET, if it has them.
  bool ordered = false;
  std::vector<Type> types;

  Sql whole() const { return select + limit; }
};

/// A WHERE condition that follows a key or an index, with what that leaves in order.
struct Access {
  Sql filter;
  Path rest;  ///< The columns after those that the filter fixes.
};

/// Makes one random query, most often one that an index, a bitmap or a view could answer. The two
/// sources of choices are those of `ExpressionMaker`.
class QueryMaker {
 public:
  QueryMaker(Random& shape, Random& values);

  Query query(const Relation& relation);
  /// A query of `table` that `view`, or something close to it, can answer.
  Query query_like(const View& view, const Relation& table);
  Access access(const Relation& relation);

 private:
  struct SortTerm {
    Sql sql;
    bool descending = false;
  };

  struct Select {
    bool distinct = false;
    bool star = false;
    Terms items;
    Sql from;
    Sql where;
    std::vector<Sql> groups;
    Sql having;
    std::vector<SortTerm> order;
    std::vector<Sql> tie_breakers;
  };

  Query rows(const Relation& relation);
  Query distinct_rows(const Relation& relation);
  Query count_or_ends(const Relation& relation);
  Query facets(const Relation& relation);
  Query totals(const Relation& relation);
  Query grouped(Select select, const Terms& groups, const Terms& aggregates);
  std::vector<SortTerm> order_by_items(const Terms& items, std::size_t count);
  Query finish(const Select& select);

  Random& shape_;
  Random& values_;
  ExpressionMaker make_;
};

}  // namespace ostraca::oracle
