#include "oracle/query_maker.h"

#include <numeric>

namespace ostraca::oracle {
namespace {

Term count_of_rows() {
  return {"COUNT(*)", {.type = Type::BigInt}};
}

Sql all_of(const std::vector<Sql>& conditions) {
  return join(conditions, " AND ");
}

}  // namespace

QueryMaker::QueryMaker(Random& shape, Random& values)
    : shape_(shape), values_(values), make_(shape, values, shape.one_of({0, 50, 100})) {}

Query QueryMaker::query(const Relation& relation) {
  switch (shape_.below(12)) {
    case 0:
      return distinct_rows(relation);
    case 1:
      return facets(relation);
    case 2:
    case 3:
      return totals(relation);
    case 4:
    case 5:
    case 6:
      return count_or_ends(relation);
    default:
      return rows(relation);
  }
}

Access QueryMaker::access(const Relation& relation) {
  const std::vector<Path> paths = relation.paths();
  const Terms bitmaps = relation.bitmap_columns();
  Access access;
  std::vector<Sql> conditions;
  if (!paths.empty() && shape_.percent(80)) {
    access.rest = shape_.pick(paths);
    while (!access.rest.empty() && shape_.percent(40)) {
      conditions.push_back(make_.equality(relation.terms_of(access.rest).front()));
      access.rest.erase(access.rest.begin());
    }
    if (!access.rest.empty() && shape_.percent(45)) {
      conditions.push_back(make_.range(relation.terms_of(access.rest).front()));
    }
  }
  if (!bitmaps.empty() && shape_.percent(40)) {
    conditions.push_back(make_.condition(bitmaps, 2));
  }
  if (shape_.percent(access.rest.empty() && conditions.empty() ? 85 : 15)) {
    conditions.push_back(make_.free_condition(relation.columns));
  }
  access.filter = all_of(shape_.shuffled(conditions));
  return access;
}

Query QueryMaker::rows(const Relation& relation) {
  const Access path = access(relation);
  Select select = {.star = shape_.percent(25), .from = relation.name, .where = path.filter};
  select.tie_breakers = relation.tie_breakers();
  if (select.star) {
    select.items = relation.columns;
  } else if (!path.rest.empty() && shape_.percent(30)) {
    select.items = relation.terms_of(path.rest);
  } else {
    select.items = make_.scalars(relation.columns, 4);
  }

  if (!path.rest.empty() && shape_.percent(65)) {
    const bool backward = shape_.percent(50);
    Path order = path.rest;
    if (shape_.percent(25)) {
      order.resize(1 + shape_.below(order.size()));
    } else if (shape_.percent(25)) {
      order.insert(order.end(), relation.key.begin(), relation.key.end());
    }
    for (const IndexColumn& column : order) {
      const bool against = backward != shape_.percent(5);
      select.order.push_back({relation.columns[column.position].sql, column.descending != against});
    }
  } else if (shape_.percent(35)) {
    select.order = order_by_items(select.items, shape_.between(1, 3));
  } else if (shape_.percent(60)) {
    for (const Term& term : make_.scalars(relation.columns, 3)) {
      select.order.push_back({term.sql, shape_.percent(50)});
    }
  }
  return finish(select);
}

Query QueryMaker::distinct_rows(const Relation& relation) {
  const Access path = access(relation);
  Select select = {.distinct = true, .from = relation.name, .where = path.filter};
  select.items = !path.rest.empty() && shape_.percent(40) ? relation.terms_of({path.rest.front()})
                                                          : make_.scalars(relation.columns, 3);
  if (shape_.percent(70)) {
    select.order = order_by_items(select.items, select.items.size());
  }
  return finish(select);
}

Query QueryMaker::count_or_ends(const Relation& relation) {
  const Access path = access(relation);
  Select select = {.items = {count_of_rows()}, .from = relation.name, .where = path.filter};
  if (!path.rest.empty() && shape_.percent(50)) {
    const Term column = relation.terms_of(path.rest).front();
    select.items.push_back({fill("MIN({})", {column.sql}), column.domain});
    select.items.push_back({fill("MAX({})", {column.sql}), column.domain});
    select.items.push_back({fill("COUNT({})", {column.sql}), count_of_rows().domain});
    select.items = shape_.sample(select.items, shape_.between(1, 3));
  }
  return finish(select);
}

Query QueryMaker::facets(const Relation& relation) {
  const Terms bitmaps = relation.bitmap_columns();
  const Terms groups =
      shape_.sample(bitmaps.empty() ? relation.columns : bitmaps, shape_.between(1, 2));
  Select select = {.from = relation.name};
  if (shape_.percent(70)) {
    select.where = bitmaps.empty() || shape_.percent(40) ? access(relation).filter
                                                         : make_.condition(bitmaps, 2);
  }
  return grouped(select, groups, {count_of_rows()});
}

Query QueryMaker::totals(const Relation& relation) {
  const Access path = access(relation);
  Terms groups;
  if (!path.rest.empty() && shape_.percent(30)) {
    groups = relation.terms_of(path.rest);
    groups.resize(1 + shape_.below(groups.size()));
  } else if (shape_.percent(75)) {
    groups = make_.scalars(relation.columns, 3);
  }
  Terms aggregates(shape_.between(1, 3));
  for (Term& aggregate : aggregates) {
    aggregate = make_.aggregate(relation.columns, false);
  }
  return grouped({.from = relation.name, .where = path.filter}, groups, aggregates);
}

Query QueryMaker::query_like(const View& view, const Relation& table) {
  Terms groups = view.groups;
  if (shape_.percent(50)) {
    groups = shape_.sample(groups, shape_.below(groups.size() + 1));
  }
  if (!view.groups.empty() && shape_.percent(10)) {
    groups = make_.scalars(view.groups, 2);
  }
  Terms aggregates = shape_.sample(view.aggregates, shape_.between(1, 3));
  if (shape_.percent(25)) {
    aggregates.push_back(shape_.percent(60) ? count_of_rows()
                                            : make_.aggregate(table.columns, false));
  }

  std::vector<Sql> conditions;
  if (shape_.percent(90)) {
    conditions.push_back(view.filter);
  }
  if (!view.groups.empty() && shape_.percent(50)) {
    conditions.push_back(make_.condition(view.groups, 1));
  }
  if (shape_.percent(8)) {
    conditions.push_back(make_.free_condition(table.columns));
  }
  const Select select = {.from = table.name, .where = all_of(shape_.shuffled(conditions))};
  return grouped(select, groups, aggregates);
}

Query QueryMaker::grouped(Select select, const Terms& groups, const Terms& aggregates) {
  Terms available = groups;
  available.insert(available.end(), aggregates.begin(), aggregates.end());
  select.tie_breakers = sql_of(groups);
  const bool hide_groups = shape_.percent(10);
  select.items = hide_groups ? aggregates : available;
  const bool by_number = !hide_groups && shape_.percent(30);
  for (const Term& group : groups) {
    select.groups.push_back(by_number ? std::to_string(select.groups.size() + 1) : group.sql);
  }
  if (shape_.percent(25)) {
    select.having = make_.condition(available, 1);
  }
  if (shape_.percent(35)) {
    select.order = order_by_items(select.items, shape_.between(1, 2));
  } else if (shape_.percent(60)) {
    for (const Term& term : shape_.sample(available, shape_.between(1, 2))) {
      select.order.push_back({term.sql, shape_.percent(50)});
    }
  }
  return finish(select);
}

std::vector<QueryMaker::SortTerm> QueryMaker::order_by_items(const Terms& items,
                                                             std::size_t count) {
  std::vector<std::size_t> numbers(items.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  std::vector<SortTerm> order;
  for (const std::size_t number : shape_.sample(numbers, count)) {
    order.push_back({std::to_string(number), shape_.percent(50)});
  }
  return order;
}

Query QueryMaker::finish(const Select& select) {
  std::vector<Sql> order;
  for (const SortTerm& term : select.order) {
    order.push_back(term.sql + (term.descending ? " DESC" : ""));
  }
  Query query = {.ordered = !order.empty()};
  query.select = (select.distinct ? "SELECT DISTINCT " : "SELECT ") +
                 (select.star ? "*" : join(sql_of(select.items))) + " FROM " + select.from +
                 clause(" WHERE ", select.where) + clause(" GROUP BY ", join(select.groups)) +
                 clause(" HAVING ", select.having) + clause(" ORDER BY ", join(order));
  for (const Term& item : select.items) {
    query.types.push_back(item.domain.type);
  }
  if (!query.ordered) {
    return query;
  }

  for (const Sql& term : select.tie_breakers) {
    query.select.theirs += ", " + term.theirs + (select.order.back().descending ? " DESC" : "");
  }
  if (shape_.percent(70)) {
    query.limit = " LIMIT " + make_.constant(values_.one_of({0, 1, 2, 5, 10, 10, 40, 300}));
    if (shape_.percent(50)) {
      query.limit += " OFFSET " + make_.constant(values_.below(values_.one_of({3, 30, 300, 3000})));
    }
  }
  return query;
}

}  // namespace ostraca::oracle
