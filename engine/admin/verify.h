#pragma once

#include "admin/audit.h"

namespace ostraca::admin {

// Each recomputes from the rows, in the context's snapshot, and leaves out what is still being
// built.

/// Placement, keys, counts and indexes, of a table or of a view's own rows.
void verify_table(query::Context& context, const catalog::CatalogPtr& catalog,
                  const catalog::Table& table, Findings& findings);

/// A view's groups, by a query that takes no shortcuts.
void verify_view(query::Context& context, const catalog::Catalog& catalog,
                 const catalog::Table& view_table, Findings& findings);

}  // namespace ostraca::admin
