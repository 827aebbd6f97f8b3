#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/monitor.h"
#include "query/query.h"
#include "storage/store.h"
#include "table/row_layout.h"

namespace ostraca::query {

using catalog::Catalog;
using catalog::Index;
using catalog::Table;
using table::ColumnSet;

inline void add(txn::Work& total, const txn::Work& part) {
  total.entries_read += part.entries_read;
  total.shards |= part.shards;
}

/// What all operators of one plan share. Its owner fills it in before each run.
struct Context {
  storage::Store* store = nullptr;
  const Monitor* monitor = nullptr;
  const ValueView* parameters = nullptr;
  txn::Reader reader;
  txn::Work work;
  bool measures = false;         ///< Set before planning, for EXPLAIN ANALYZE.
  bool may_use_threads = false;  ///< Not while reads are being noted for a conflict check.

  /// A thread that shares a scan with others reads only one of these equal portions of it.
  std::uint64_t portion = 0;
  std::uint64_t portions = 1;

  Scope scope(const ValueView* row, Arena& scratch) const { return {row, parameters, &scratch}; }
};

/// A gap in a query's order: just before, or just after, the rows whose sort key starts with `key`.
struct Cut {
  std::string key;
  bool after = false;

  /// Appends the least bytes that sort above the gap, in that order or in its inverse.
  void append_boundary(std::string& out, bool inverted) const;
};

inline constexpr std::uint64_t kNoLimit = INT64_MAX;

/// The part of an operator's rows that its caller wants. Only an operator that was planned to
/// deliver an order is ever asked to start at a cut or to go backward.
struct Window {
  const Cut* start = nullptr;
  bool backward = false;
  std::uint64_t offset = 0;
  std::uint64_t limit = kNoLimit;  ///< The caller may look one row further.
};

/// One step of a plan. It is built once and opened for each run, so it keeps its small buffers.
class Operator {
 public:
  explicit Operator(Context& context, std::unique_ptr<Operator> input = nullptr);
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  virtual void open(const Window& window) = 0;
  /// Null at the end. The row is valid until the next call.
  virtual const ValueView* next() = 0;
  /// In place of a last `next`, when the row itself does not matter.
  virtual bool has_next() { return next() != nullptr; }
  /// In place of every `next` after an `open` with no offset, when only their number matters.
  virtual std::uint64_t count();
  /// Lets go of the snapshot's pages and of large buffers. Safe in any state.
  virtual void close();

  // For EXPLAIN.

  virtual std::string describe() = 0;
  /// Makes the choices that `open` would, and reads no rows.
  virtual void rehearse(const Window& window);
  virtual std::vector<Operator*> inputs();
  virtual std::vector<std::string> column_names();

 protected:
  /// For an operator with no quicker way to an offset.
  void skip(std::uint64_t rows);

  Context& context_;
  const std::unique_ptr<Operator> input_;
};

using OperatorPtr = std::unique_ptr<Operator>;

/// An operator whose rows stand for rows of a table that it has not read.
class Pointers {
 public:
  /// The primary key and the shard of the last row.
  virtual ShardId locate(std::string& key) = 0;

 protected:
  ~Pointers() = default;
};

/// Appends the row's place in the order, or in its inverse.
void append_sort_key(std::string& key, std::span<const SortTerm> order, const Scope& scope,
                     bool inverted = false);

std::string describe_all(const Conditions& exprs, std::span<const std::string> columns,
                         std::string_view separator = " AND ");

}  // namespace ostraca::query
