#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "table/maintainer.h"

namespace ostraca::table {

/// The one write path: turns a row's old and new values into the changes of every structure that is
/// derived from them. Immutable, so any thread may use it.
///
/// A row has a value for each of `Table::columns`. The writer fills in the hidden ones, and gives a
/// number to any row that lacks one while the table has a bitmap index.
class RowWriter {
 public:
  /// One thread's memory for it.
  struct Buffers {
    std::string key_before;
    std::string key_after;
    Arena converted;
    Scratch scratch;
  };

  /// The build of `left_out` is the caller's business.
  RowWriter(CatalogPtr catalog, const Table& table, storage::Sequences& sequences,
            std::optional<StructureId> left_out = {});

  const Table& table() const { return table_; }

  /// The one conversion of input: gives each value its column's type and checks NOT NULL. Converted
  /// text lives in `buffers` until the next call.
  void convert(ValueView* row, Buffers& buffers) const;

  /// Converts the row, generates its key if that is NULL, and returns the generated key.
  std::optional<std::int64_t> insert(ValueView* row, Timestamp now, txn::Writer& writer,
                                     Buffers& buffers) const;

  /// Either row may be null, and both are converted already.
  void write(ValueView* before, ValueView* after, txn::Writer& writer, Buffers& buffers) const;

  // `write` in steps, for statements that retract all their changes before they install any.
  RowChange describe(ValueView* before, ValueView* after, Buffers& buffers) const;
  void retract(const RowChange& change, txn::Writer& writer, Buffers& buffers) const;
  void install(const RowChange& change, txn::Writer& writer, Buffers& buffers) const;

  /// A stored row, as the change that would insert it just as it is.
  RowChange describe_as_new(ValueView* row, Buffers& buffers) const {
    return {{}, describe(row, buffers.key_after)};
  }

 private:
  RowImage describe(ValueView* row, std::string& key) const;
  std::int64_t generate_key(const ValueView* row, Timestamp now, txn::Writer& writer) const;

  const CatalogPtr catalog_;
  const Table& table_;
  const RowLocator locator_;
  const std::vector<Field> key_fields_;
  std::atomic<std::uint64_t>& last_key_;
  std::atomic<std::uint64_t>& last_number_;
  std::vector<MaintainerPtr> maintainers_;
};

/// The maintainer of an index or a view of `table`, as if it were complete.
MaintainerPtr maintain(const CatalogPtr& catalog, const Table& table, StructureId target,
                       storage::Sequences& sequences);

}  // namespace ostraca::table
