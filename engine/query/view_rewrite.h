#pragma once

#include <optional>
#include <span>

#include "query/query.h"

namespace ostraca::query {

/// A query on the view that yields the group rows of `query`, HAVING applied and in its complete
/// `order`, if the view has what that takes.
///
/// When the result has a grouping, that adds up the view's finer groups. Otherwise each row of the
/// view is one group, and the outputs make its group row.
std::optional<Query> rewrite_onto(const catalog::Table& view_table, const Query& query,
                                  std::span<const SortTerm> order);

}  // namespace ostraca::query
