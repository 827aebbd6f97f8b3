#include "catalog/catalog.h"

#include <algorithm>

namespace ostraca::catalog {
namespace {

template <class Matches>
IndexRef find_index_where(const std::vector<Table>& tables, const Matches& matches) {
  for (const Table& table : tables) {
    if (const auto found = std::ranges::find_if(table.indexes, matches);
        found != table.indexes.end()) {
      return {&table, &*found};
    }
  }
  return {};
}

}  // namespace

std::vector<StructureId> Catalog::structures() const {
  std::vector<StructureId> all;
  for (const Table& table : tables) {
    all.insert(all.end(), {table.id, table.forwards, table.numbers});
    if (table.view) {
      all.push_back(table.view->counted_values);
    }
    std::ranges::transform(table.indexes, std::back_inserter(all), &Index::id);
  }
  return all;
}

bool Catalog::is_dropped(StructureId id) const {
  const bool in_use = find_index(id) || std::ranges::any_of(tables, [id](const Table& table) {
                        return id == table.id || id == table.forwards || id == table.numbers ||
                               id == table.sequence ||
                               (table.view && id == table.view->counted_values);
                      });
  return id != kBuildPositions && is_allotted(id) && !in_use;
}

const Table* Catalog::find_table(std::string_view name) const {
  const auto found = std::ranges::find_if(
      tables, [name](const Table& table) { return same_name(table.name, name); });
  return found == tables.end() ? nullptr : &*found;
}

const Table* Catalog::find_table(StructureId id) const {
  const auto found = std::ranges::find(tables, id, &Table::id);
  return found == tables.end() ? nullptr : &*found;
}

IndexRef Catalog::find_index(std::string_view name) const {
  return find_index_where(tables,
                          [name](const Index& index) { return same_name(index.name, name); });
}

IndexRef Catalog::find_index(StructureId id) const {
  return find_index_where(tables, [id](const Index& index) { return index.id == id; });
}

std::vector<const Table*> Catalog::views_of(const Table& table) const {
  std::vector<const Table*> views;
  for (const Table& other : tables) {
    if (other.view && other.view->source == table.id) {
      views.push_back(&other);
    }
  }
  return views;
}

void Catalog::allot_structures(Table& table) {
  table.id = allot_id();
  table.forwards = allot_id();
  table.numbers = allot_id();
  if (table.sequence == StructureId()) {
    table.sequence = allot_id();
  }
  if (table.view) {
    table.view->counted_values = allot_id();
  }
  for (Index& index : table.indexes) {
    index.id = allot_id();
  }
}

Table& Catalog::edit(StructureId table_id) {
  return *std::ranges::find(tables, table_id, &Table::id);
}

void Catalog::remove(StructureId id) {
  std::erase_if(tables, [id](const Table& table) {
    return table.id == id || (table.view && table.view->source == id);
  });
  for (Table& table : tables) {
    std::erase_if(table.indexes, [id](const Index& index) { return index.id == id; });
    // New rows need no number once the last bitmap is gone.
    table.numbered = table.numbered && std::ranges::find(table.indexes, IndexKind::Bitmap,
                                                         &Index::kind) != table.indexes.end();
  }
}

}  // namespace ostraca::catalog
