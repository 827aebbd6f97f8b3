#pragma once

#include <memory>
#include <string_view>

#include "query/query.h"

namespace ostraca::sql {

/// No table, view or index of a user's may have a name that starts with this.
inline constexpr std::string_view kSystemPrefix = "ostraca_";

/// Null if there is none of that name. The result borrows the catalog.
std::shared_ptr<const query::Listing> find_system_table(const catalog::Catalog& catalog,
                                                        std::string_view name);

/// What a query with no FROM reads.
std::shared_ptr<const query::Listing> one_empty_row();

}  // namespace ostraca::sql
