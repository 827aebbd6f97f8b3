#pragma once

#include "sql/names.h"

// Checks a CREATE statement and adds what it defines to a catalog. An index or a view is added as
// building, and its ID is returned.

namespace ostraca::sql {

void define_table(const ast::CreateTable& create, Catalog& catalog);
StructureId define_index(const ast::CreateIndex& create, Catalog& catalog);
StructureId define_view(const ast::CreateView& create, Catalog& catalog);

/// An index on `table`, with no ID yet.
Index make_index(const ast::CreateIndex& create, const Table& table);

/// Tables, views and indexes share one set of names.
bool is_name_taken(const Catalog& catalog, std::string_view name);
void check_new_name(const Catalog& catalog, const ast::Name& name);

}  // namespace ostraca::sql
