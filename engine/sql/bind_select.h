#pragma once

#include <string>
#include <vector>

#include "query/query.h"
#include "sql/names.h"
#include "sql/parameters.h"

namespace ostraca::sql {

struct BoundSelect {
  query::Query query;
  std::vector<std::string> names;  ///< Of the outputs.
};

/// `parameters` is null for the definition of a view.
BoundSelect bind_select(const ast::Select& select, const Catalog& catalog, Parameters* parameters);

}  // namespace ostraca::sql
