#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>
#include <vector>

#include "query/operator.h"
#include "types/accumulator.h"
#include "types/hash.h"

namespace ostraca::query {

/// One thread's running totals by group.
///
/// It empties into a sorter, which brings the partial totals of each group together: an entry under
/// the group's key with those totals, then an entry for each value of each DISTINCT aggregate.
class GroupTable {
 public:
  GroupTable(const Context& context, const Grouping& grouping);

  /// Starts empty, except that a query with no GROUP BY always has its one group.
  void reset();
  void add(const ValueView* row);
  /// For a query with no GROUP BY that only counts rows.
  void add_rows(std::uint64_t rows);
  std::size_t bytes() const { return bytes_; }

  /// The totals of a query with no GROUP BY.
  std::span<Accumulator> only_group() { return accumulators_; }
  void empty_into(storage::Sorter& sorter);

  /// How a group's entry holds its partial totals.
  static std::vector<Field> partial_fields(const Grouping& grouping);

 private:
  static constexpr std::size_t kNoTotals = SIZE_MAX;

  Accumulator* find_group();
  void remember(std::size_t totals);

  const Context& context_;
  const Grouping& grouping_;
  boost::unordered_flat_map<std::string_view, std::size_t, BytesHash> positions_;
  std::vector<Accumulator> accumulators_;
  Arena keys_;
  Arena scratch_;
  std::string key_;
  std::size_t bytes_ = 0;
  std::size_t bytes_per_group_ = 0;
  storage::Charge charge_;
};

}  // namespace ostraca::query
