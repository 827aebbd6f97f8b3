#include "sql/system_tables.h"

#include <filesystem>

#include "admin/build.h"
#include "query/operator.h"
#include "sql/schema_text.h"

namespace ostraca::sql {
namespace {

using query::Context;
using query::Listing;
using Rows = std::vector<std::vector<Value>>;

constexpr DataType kText{Type::Text};
constexpr DataType kNumber{Type::BigInt};

// Compaction removes files while they are being listed.
std::uint64_t bytes_in(const std::string& folder) {
  std::uint64_t bytes = 0;
  std::error_code vanished;
  for (const auto& file : std::filesystem::directory_iterator(folder, vanished)) {
    const std::uintmax_t size = file.file_size(vanished);
    bytes += vanished ? 0 : size;
  }
  return bytes;
}

Rows list_shards(const Catalog& /*catalog*/, const Context& context) {
  Rows rows;
  for (std::size_t shard = 0; shard < context.reader.shard_count(); ++shard) {
    const std::string path = context.store->pages().folder_of(static_cast<ShardId>(shard));
    rows.push_back({shard, nullptr, "online", path, bytes_in(path)});
  }
  return rows;
}

Rows list_placement(const Catalog& catalog, const Context& context) {
  Rows rows;
  for (const Table& table : catalog.tables) {
    for (std::size_t shard = 0; !table.building && shard < context.reader.shard_count(); ++shard) {
      rows.push_back({table.name, shard,
                      context.reader.source(table.id).slice(static_cast<ShardId>(shard)).count()});
    }
  }
  return rows;
}

Rows list_schema(const Catalog& catalog, const Context& /*context*/) {
  Rows rows;
  for (const Table& table : catalog.tables) {
    if (table.building) {
      continue;
    }
    rows.push_back({table.kind_name(), table.name, table.name, definition_of(table)});
    for (const Index& index : table.indexes) {
      if (!index.building) {
        rows.push_back({"index", index.name, table.name, definition_of(table, index)});
      }
    }
  }
  return rows;
}

Rows list_jobs(const Catalog& catalog, const Context& context) {
  Rows rows;
  for (const admin::Build& build : admin::list_builds(catalog)) {
    const admin::BuildProgress progress = admin::progress_of(build, context.reader);
    rows.push_back(
        {build.name, build.kind, build.source->name, progress.rows_done, progress.rows_total});
  }
  return rows;
}

struct SystemTable {
  Listing shape;
  Rows (*list)(const Catalog&, const Context&);
};

const std::vector<SystemTable>& system_tables() {
  static const std::vector<SystemTable> tables = {
      {{"ostraca_shards",
        {"shard", "zone", "state", "path", "bytes"},
        {kNumber, kText, kText, kText, kNumber}},
       list_shards},
      {{"ostraca_placement", {"table_name", "shard", "row_count"}, {kText, kNumber, kNumber}},
       list_placement},
      {{"ostraca_schema", {"kind", "name", "table_name", "sql"}, {kText, kText, kText, kText}},
       list_schema},
      {{"ostraca_jobs",
        {"name", "kind", "table_name", "rows_done", "rows_total"},
        {kText, kText, kText, kNumber, kNumber}},
       list_jobs},
  };
  return tables;
}

}  // namespace

std::shared_ptr<const Listing> find_system_table(const Catalog& catalog, std::string_view name) {
  for (const SystemTable& known : system_tables()) {
    if (catalog::same_name(known.shape.name, name)) {
      auto listing = std::make_shared<Listing>(known.shape);
      listing->rows = [&catalog, list = known.list](const Context& context) {
        return list(catalog, context);
      };
      for (const Table& table : catalog.tables) {
        listing->tables_read.push_back(&table);
      }
      return listing;
    }
  }
  return nullptr;
}

std::shared_ptr<const Listing> one_empty_row() {
  return std::make_shared<Listing>(
      Listing{.name = "one row", .rows = [](const Context& /*context*/) { return Rows(1); }});
}

}  // namespace ostraca::sql
