#pragma once

#include <span>
#include <vector>

#include "sql/names.h"
#include "table/row_writer.h"

namespace ostraca::sql {

/// Inserts rows of which some columns are given. The others take their defaults.
class RowInput {
 public:
  /// No names stand for all columns.
  RowInput(const CatalogPtr& catalog, const Table& table, std::span<const ast::Name> names,
           storage::Sequences& sequences);

  const Table& table() const { return rows_.table(); }
  std::span<const std::uint32_t> columns() const { return given_; }
  void check_width(std::size_t values, std::uint32_t position) const;

  /// Returns the key, if it was generated.
  std::optional<std::int64_t> insert(const ValueView* values, Timestamp now, txn::Writer& writer);

 private:
  const table::RowWriter rows_;
  const std::vector<std::uint32_t> given_;
  std::vector<std::uint32_t> others_;
  std::vector<ValueView> row_;
  table::RowWriter::Buffers buffers_;
  Arena defaults_;
};

}  // namespace ostraca::sql
