#pragma once

#include <optional>
#include <vector>

#include "query/choice.h"
#include "query/extent.h"

namespace ostraca::query {

/// What a plan reads, so that a transaction can show it its own writes there.
struct Footprint {
  std::vector<StructureId> structures;
  bool has_totals = false;  ///< A view or a bitmap is among them.

  void add(const Table& table, const Index* index = nullptr);
  void add_bitmaps(const Table& table);
};

/// What every step of planning shares.
struct Planning {
  Context& context;
  const Catalog& catalog;
  Footprint& footprint;
  bool shortcuts = true;
};

/// A request for some rows of one table. Its expressions must outlive the plan.
struct Access {
  const Table& table;
  Conditions conditions;
  ColumnSet wanted;
  std::span<const SortTerm> order;
  bool limited = false;
  bool likes_key_order = false;  ///< No order is promised, but a person may be reading.
};

/// The ways to deliver the rows in order that could be the best, the most promising first.
std::vector<Candidate> list_candidates(const Planning& planning, const Access& access);

/// An extent that holds the matching rows and no others, if there is one.
std::optional<Extent> find_exact_extent(const Planning& planning, const Table& table,
                                        const Conditions& conditions);

/// The fields that place a row's wanted columns.
std::vector<Field> wanted_fields(std::span<const DataType> types, const ColumnSet& wanted);

}  // namespace ostraca::query
