#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "query/operator.h"
#include "table/bitmap_index.h"

namespace ostraca::query {

using table::Bitmap;

/// The complete bitmap index on a column, if there is one.
const Index* bitmap_index_on(const Table& table, std::uint32_t column);

using ValueReaders = std::vector<std::unique_ptr<table::ValueChunks>>;

/// Readers of the index's values within `ranges`, or nothing if they are too many to be of use.
/// With `are_points`, each range is one value.
std::optional<ValueReaders> open_values(const Context& context, const Catalog& catalog,
                                        const Index& index, std::span<const KeyRange> ranges,
                                        bool are_points);

/// The numbers of the rows that meet some conditions, chunk by chunk, from bitmap indexes alone.
///
/// NOT is pushed down to the tests of single columns, where it selects other values. Nothing is
/// ever complemented, so rows for which a condition is NULL stay out.
class BitmapFilter {
 public:
  static bool can_answer(const Table& table, const Expr& condition);

  /// Borrows the conditions, of which there is at least one.
  BitmapFilter(const Context& context, const Catalog& catalog, const Table& table,
               Conditions conditions);

  /// False if, under this run's parameters, a test covers too many values.
  bool open() { return open(root_); }
  void close() { close(root_); }
  bool is_usable() {
    const bool opened = open();
    close();
    return opened;
  }

  std::uint64_t chunks() const { return table::count_chunks(context_.store->sequences(), table_); }
  Bitmap rows_in(std::uint64_t chunk) { return evaluate(root_, chunk); }
  std::uint64_t count_in(std::uint64_t chunk);

  /// Opens, counts a sample of the chunks, and closes.
  std::optional<std::uint64_t> estimate();

  /// Such as "bitmap by_status where status = 'paid'".
  std::string describe() const;

 private:
  struct Node {
    bool needs_all = true;
    std::vector<Node> terms;

    // For a test of one column.
    const Index* index = nullptr;
    const Expr* condition = nullptr;
    bool truth = true;
    ValueReaders values;
  };

  static std::optional<Node> compile(const Table& table, const Expr& condition, bool truth);
  bool open(Node& node);
  static void close(Node& node);
  static Bitmap evaluate(Node& node, std::uint64_t chunk);
  static Bitmap intersect(std::span<Node> terms, std::uint64_t chunk);

  const Context& context_;
  const Catalog& catalog_;
  const Table& table_;
  const Conditions conditions_;
  Node root_;
  Arena scratch_;
};

}  // namespace ostraca::query
