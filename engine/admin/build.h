#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/monitor.h"
#include "table/row_layout.h"
#include "txn/transaction.h"

// An index or a view is built online: the catalog lists it as building, and small transactions feed
// it the table's rows, each noting how far it came. Writers meanwhile maintain the part that is
// built.

namespace ostraca::admin {

using catalog::Catalog;
using catalog::CatalogPtr;
using catalog::Index;
using catalog::Table;

/// An index or a view that is not complete. Borrows from its catalog.
struct Build {
  StructureId target{};
  std::string_view name;
  std::string_view kind;
  const Table* source = nullptr;
};

std::vector<Build> list_builds(const Catalog& catalog);

struct BuildProgress {
  std::string task;
  std::uint64_t rows_done = 0;
  std::uint64_t rows_total = 0;
  bool has_all_rows = false;
};

BuildProgress progress_of(const Build& build, const txn::Reader& reader);

// These two throw `Cancelled` if the target is gone, and do nothing if it is complete.

/// Feeds the target some more rows. Only a write to those very rows conflicts with it.
BuildProgress advance_build(txn::Transaction& transaction, StructureId target);
/// Opens the target to queries, in place of any older one of its name.
void complete_build(txn::Transaction& transaction, StructureId target);

/// The whole build within one transaction.
void build_at_once(txn::Transaction& transaction, StructureId target,
                   const query::Monitor& monitor);

/// Removes a table, a view or an index with all that is built on it, finished or not.
void drop(txn::Transaction& transaction, StructureId id);

/// Writes a table's rows anew, each in its right place, with all its indexes and views.
void reload_table(txn::Transaction& transaction, StructureId table_id,
                  const query::Monitor& monitor);

/// The rows of a table on all shards, without counting as a read.
std::uint64_t count_rows(const Table& table, const txn::Reader& reader);

}  // namespace ostraca::admin
