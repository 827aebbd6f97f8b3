#pragma once

#include <vector>

#include "query/query.h"

namespace ostraca::query {

/// The query's ORDER BY as a total order: its terms, then the key of its rows or groups in the
/// direction of the last term, without the terms that can never decide.
///
/// It depends on no index and no placement, which is what keeps cursor tokens valid. It is empty
/// without ORDER BY, and when there can be only one row.
std::vector<SortTerm> complete_order(const Query& query);

}  // namespace ostraca::query
