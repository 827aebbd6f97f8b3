#pragma once

#include <memory>
#include <string>

#include "storage/sequences.h"
#include "table/row_layout.h"
#include "txn/writer.h"

namespace ostraca::table {

using txn::ChangeKind;

/// One side of a change to a row, or its absence.
struct RowImage {
  const ValueView* values = nullptr;
  std::string_view key;
  Slot slot{};
  Slot home{};

  explicit operator bool() const { return values != nullptr; }
  ValueView operator[](std::uint32_t column) const { return values[column]; }
};

struct RowChange {
  RowImage before;
  RowImage after;
  bool key_is_free = false;  ///< The caller knows that no other row has the new key.

  /// True for an update that leaves these columns as they were.
  bool keeps(std::span<const Field> fields) const {
    return before && after && std::ranges::all_of(fields, [this](const Field& field) {
             return before[field.column] == after[field.column];
           });
  }
};

/// Buffers that the write path reuses from row to row. One thread at a time.
struct Scratch {
  std::string key;
  std::string value;
  Arena arena;
};

/// Keeps one structure in step with a table's rows. Immutable, so any thread may use it.
///
/// A change takes two steps, so that a statement can give up all its old keys before it claims the
/// new ones, and `SET id = id + 1` meets no false duplicate.
class Maintainer {
 public:
  virtual ~Maintainer() = default;

  /// Called once, before the first row of a build.
  virtual void prepare(txn::Writer& /*writer*/) const {}

  virtual void retract(const RowChange& /*change*/, txn::Writer& /*writer*/,
                       Scratch& /*scratch*/) const {}
  virtual void install(const RowChange& change, txn::Writer& writer, Scratch& scratch) const = 0;

  void apply(const RowChange& change, txn::Writer& writer, Scratch& scratch) const {
    retract(change, writer, scratch);
    install(change, writer, scratch);
  }
};

using MaintainerPtr = std::shared_ptr<const Maintainer>;

// Each of these keeps the catalog alive, which owns the table and the index.

/// The rows themselves, and the forwarding entries of those that are away from home.
MaintainerPtr maintain_rows(CatalogPtr catalog, const Table& table);
/// The map from row numbers to keys.
MaintainerPtr maintain_numbers(CatalogPtr catalog, const Table& table);
MaintainerPtr maintain_ordered_index(CatalogPtr catalog, const Table& table, const Index& index);
MaintainerPtr maintain_bitmap_index(CatalogPtr catalog, const Table& table, const Index& index);
MaintainerPtr maintain_view(CatalogPtr catalog, const Table& view, storage::Sequences& sequences);

/// Throws the error for a second row with this primary key, or with these values of a unique index.
[[noreturn]] void fail_duplicate(const Table& table, const Index* index, const ValueView* row);
void check_key_size(std::string_view key, std::string_view owner);

}  // namespace ostraca::table
