#include "sql/definitions.h"

namespace ostraca::sql {
namespace {

using catalog::IndexKind;

bool starts_with_shard_key(std::span<const std::uint32_t> columns, const Table& table) {
  const std::vector<std::uint32_t>& shard_key = table.placement.columns;
  return columns.size() >= shard_key.size() &&
         std::ranges::is_permutation(columns.first(shard_key.size()), shard_key);
}

void check_bitmap(const ast::CreateIndex& create) {
  if (create.columns.size() > 1) {
    fail_at(create.columns[1].name.position, ErrorCode::Schema,
            "a bitmap index has one column; make one for each, and queries combine them");
  }
  if (create.columns[0].descending) {
    fail_at(create.columns[0].name.position, ErrorCode::Schema,
            "a bitmap index has no order, so it takes no DESC");
  }
}

std::vector<std::uint32_t> hashed_columns(const ast::CreateIndex& create, const Table& table,
                                          std::span<const std::uint32_t> columns) {
  if (create.hash_columns.empty()) {
    // A view's groups are few, so its index stays on one shard, and a top 10 merges nothing.
    return table.view ? std::vector<std::uint32_t>() : std::vector{columns.front()};
  }
  for (const ast::Name& name : create.hash_columns) {
    if (std::ranges::find(columns, require_column(table, name)) == columns.end()) {
      fail_at(name.position, ErrorCode::Schema,
              fmt::format("an index is hashed on its own columns, and {} is not one of them",
                          name.text));
    }
  }
  return require_columns(table, create.hash_columns);
}

// Hashing would deal neighbouring times out to all shards, and every page would merge them again.
void place_times_by_year(Index& index) {
  constexpr std::chrono::days kYear{365};
  const Type type = index.columns.front().type.kind;
  if (type == Type::Date || type == Type::Timestamp) {
    index.placement.method = routing::Method::Periods;
    index.placement.period =
        type == Type::Date ? kYear.count() : Timestamp::duration(kYear).count();
    index.placement.first_slot = routing::slot_of_key(index.name);
  }
}

}  // namespace

Index make_index(const ast::CreateIndex& create, const Table& table) {
  std::vector<ast::Name> names(create.columns.size());
  std::ranges::transform(create.columns, names.begin(), &ast::IndexColumn::name);
  const std::vector<std::uint32_t> columns = require_columns(table, names);
  Index index{.name = create.name.text,
              .unique = create.unique,
              .include = require_columns(table, create.include)};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    index.columns.push_back(table.field(columns[i], create.columns[i].descending));
  }
  if (create.kind == ast::IndexKind::Bitmap) {
    check_bitmap(create);
    index.kind = IndexKind::Bitmap;
  } else if (create.kind == ast::IndexKind::Local || (create.kind == ast::IndexKind::Unspecified &&
                                                      starts_with_shard_key(columns, table))) {
    index.kind = IndexKind::Local;
    index.placement = table.placement;
  } else {
    index.placement.columns = hashed_columns(create, table, columns);
    index.hashed_by_hand = !create.hash_columns.empty();
    if (!index.hashed_by_hand && !table.view) {
      place_times_by_year(index);
    }
  }
  return index;
}

StructureId define_index(const ast::CreateIndex& create, Catalog& catalog) {
  check_new_name(catalog, create.name);
  Table& table = catalog.edit(require_table(catalog, create.table).id);
  if (table.view && create.unique) {
    fail_at(create.name.position, ErrorCode::Unsupported, "an index on a view cannot be UNIQUE");
  }
  if (std::ranges::any_of(catalog.tables, [&](const Table& other) {
        return other.building && other.name == table.name;
      })) {
    fail_at(create.table.position, ErrorCode::Schema,
            fmt::format("view {} is being rebuilt; index it when that is done", table.name));
  }
  Index& index = table.indexes.emplace_back(make_index(create, table));
  index.id = catalog.allot_id();
  index.building = true;
  table.numbered |= index.kind == IndexKind::Bitmap;
  return index.id;
}

}  // namespace ostraca::sql
