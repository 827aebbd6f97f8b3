#pragma once

#include <memory>
#include <vector>

#include "catalog/table.h"
#include "storage/version.h"

namespace ostraca::catalog {

/// Holds how far each unfinished build has come, on shard 0.
inline constexpr StructureId kBuildPositions{0};

struct IndexRef {
  const Table* table = nullptr;
  const Index* index = nullptr;

  explicit operator bool() const { return index != nullptr; }
};

/// The schema and the placement as of one commit. A change of schema commits a changed copy.
///
/// While an index or a view is rebuilt, two share its name; a lookup finds the complete one.
class Catalog final : public storage::Metadata {
 public:
  static std::shared_ptr<const Catalog> decode(std::string_view bytes, std::size_t shards);
  std::string encode() const override;
  bool is_allotted(StructureId id) const override { return id < next_id; }
  bool is_dropped(StructureId id) const override;

  const Table* find_table(std::string_view name) const;
  const Table* find_table(StructureId id) const;
  IndexRef find_index(std::string_view name) const;
  IndexRef find_index(StructureId id) const;
  std::vector<const Table*> views_of(const Table& table) const;

  /// All that hold rows or what is derived from them.
  std::vector<StructureId> structures() const;

  StructureId allot_id() { return std::exchange(next_id, successor(next_id)); }
  /// Gives the table, and its indexes, structures that hold nothing yet.
  void allot_structures(Table& table);
  Table& edit(StructureId table_id);
  /// Removes a table, a view or an index, and whatever is built on it.
  void remove(StructureId id);

  routing::SlotMap slots;
  std::vector<Table> tables;  ///< Views too, in the order of their creation.
  StructureId next_id{1};
};

using CatalogPtr = std::shared_ptr<const Catalog>;

inline CatalogPtr catalog_of(const std::shared_ptr<const storage::Metadata>& metadata) {
  return std::static_pointer_cast<const Catalog>(metadata);
}

}  // namespace ostraca::catalog
