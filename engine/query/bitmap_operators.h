#pragma once

#include "query/bitmap_filter.h"

namespace ostraca::query {

/// Points to each row that a filter selects, in the order of their numbers. Its own rows are empty.
class BitmapScan final : public Operator, public Pointers {
 public:
  BitmapScan(Context& context, const Catalog& catalog, const Table& table, Conditions conditions);

  BitmapFilter& filter() { return filter_; }

  void open(const Window& window) override;
  const ValueView* next() override;
  void close() override;
  ShardId locate(std::string& key) override;

  std::string describe() override { return "Scan " + filter_.describe(); }
  std::vector<std::string> column_names() override { return table_.column_names(); }

 private:
  const Catalog& catalog_;
  const Table& table_;
  const table::RowLocator locator_;
  BitmapFilter filter_;
  std::uint64_t next_chunk_ = 0;
  std::uint64_t offset_ = 0;
  std::vector<std::uint32_t> numbers_;  ///< Of the last chunk that was read.
  std::size_t position_ = 0;
  ValueView number_;
};

/// Group rows for a grouping by columns with bitmap indexes, or by none, that only counts rows.
class BitmapCount final : public Operator {
 public:
  static bool can_answer(const Table& table, const Conditions& conditions,
                         const Grouping& grouping);

  BitmapCount(Context& context, const Catalog& catalog, const Table& table,
              const Conditions& conditions, const Grouping& grouping);

  /// The bitmaps that a run would read or combine, or nothing if they are too many.
  std::optional<std::uint64_t> count_steps();

  void open(const Window& window) override;
  const ValueView* next() override;
  void close() override;

  std::string describe() override;
  std::vector<std::string> column_names() override;

 private:
  bool open_bitmaps();
  void count_chunk(std::uint64_t chunk);
  void count_within(const Bitmap* rows, std::size_t facet, std::size_t group);

  const Catalog& catalog_;
  const Table& table_;
  const Grouping& grouping_;
  std::optional<BitmapFilter> filter_;
  std::vector<ValueReaders> facets_;
  std::vector<std::vector<Bitmap>> chunk_;  ///< By facet and value.
  std::vector<std::uint64_t> counts_;       ///< For each combination of the facets' values.
  std::size_t position_ = 0;
  std::vector<ValueView> row_;
  Arena text_;
};

}  // namespace ostraca::query
