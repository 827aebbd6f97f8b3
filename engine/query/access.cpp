#include "query/access.h"

#include "query/bitmap_operators.h"
#include "query/operators.h"
#include "query/scan.h"

namespace ostraca::query {
namespace {

constexpr double kRowCost = 40;
constexpr double kIndexEntryCost = 25;
constexpr double kSievedEntryCost = 5;
constexpr double kFetchCost = 300;
constexpr double kSortCost = 100;

// A merge holds a cursor for each shard of each range.
constexpr std::size_t kMostMergedPrefixes = 256;
constexpr std::size_t kMostShardsMergedForLooks = 32;

ColumnSet with_columns_of(const Conditions& conditions, ColumnSet columns) {
  for (const Expr* condition : conditions) {
    mark_columns(*condition, columns);
  }
  return columns;
}

bool is_subset(const ColumnSet& part, const ColumnSet& whole) {
  return std::ranges::equal(part, whole, std::less_equal());
}

/// Moves the conditions that pass `test` to a list of their own.
template <class Test>
Conditions take_if(Conditions& conditions, const Test& test) {
  const auto rest = std::stable_partition(conditions.begin(), conditions.end(),
                                          [&](const Expr* condition) { return test(*condition); });
  Conditions taken(conditions.begin(), rest);
  conditions.erase(conditions.begin(), rest);
  return taken;
}

Conditions take_bitmap_conditions(const Table& table, Conditions& conditions) {
  return take_if(conditions,
                 [&](const Expr& condition) { return BitmapFilter::can_answer(table, condition); });
}

/// The table's own rows, as null, then its complete ordered indexes.
std::vector<const Index*> ordered_structures(const Table& table) {
  std::vector<const Index*> all = {nullptr};
  for (const Index& index : table.indexes) {
    if (index.kind != catalog::IndexKind::Bitmap && !index.building) {
      all.push_back(&index);
    }
  }
  return all;
}

/// A scan of one extent, with what remains to be done to its entries.
struct Path {
  Extent extent;
  ScanOrder scan_order;
  std::size_t ordered_terms = 0;
  Conditions on_entries;
  Conditions on_bitmaps;
  Conditions on_rows;
  ColumnSet wanted;
  bool wants_rows = false;  ///< Some wanted column is not in the entries.

  bool rejects() const { return !on_entries.empty() || !on_bitmaps.empty() || !on_rows.empty(); }

  /// Finds the longest start of the order that the key delivers.
  void match(std::span<const SortTerm> order) {
    const KeyBounds& bounds = extent.bounds();
    const std::size_t last = bounds.most_prefixes() <= kMostMergedPrefixes ? bounds.listed_fields()
                                                                           : bounds.single_fields();
    for (std::size_t first = bounds.single_fields(); first <= last && !order.empty(); ++first) {
      const auto fields = std::span(extent.key_fields()).subspan(first);
      const bool inverted = !fields.empty() && fields[0].descending != order[0].descending;
      const auto end = std::ranges::mismatch(
          order, fields, [inverted](const SortTerm& term, const Field& field) {
            return term.expr.op == Op::Column && term.expr.index == field.column &&
                   (term.descending != field.descending) == inverted;
          });
      if (const auto terms = static_cast<std::size_t>(end.in1 - order.begin());
          terms > ordered_terms) {
        ordered_terms = terms;
        scan_order = {
            first == bounds.single_fields() ? ScanOrder::Merge::Shards : ScanOrder::Merge::All,
            first, inverted};
      }
    }
  }

  void divide_conditions() {
    const Table& table = extent.table();
    on_rows = extent.bounds().unsettled();
    if (extent.index() == nullptr) {
      std::swap(on_entries, on_rows);
      return;
    }
    ColumnSet held(table.columns.size());
    for (const std::vector<Field>& fields :
         {extent.key_fields(), table.value_fields(*extent.index())}) {
      std::ranges::for_each(fields, [&](const Field& field) { held[field.column] = true; });
    }
    on_entries = take_if(on_rows, [&](const Expr& condition) {
      return with_columns_of({&condition}, held) == held;
    });
    wants_rows = !is_subset(wanted, held);
  }

  bool fetches_rows() const { return wants_rows || !on_rows.empty(); }

  ColumnSet entry_columns() const {
    const Table& table = extent.table();
    ColumnSet columns =
        with_columns_of(on_entries, fetches_rows() ? ColumnSet(wanted.size()) : wanted);
    columns[table.slot_column] = fetches_rows();
    return columns;
  }

  /// Fills in `root` and `entries`.
  Candidate build(Context& context) const {
    auto owned_scan =
        std::make_unique<Scan>(context, extent, scan_order, entry_columns(), on_bitmaps);
    Scan* scan = owned_scan.get();
    OperatorPtr root = make_filter(context, std::move(owned_scan), on_entries);
    if (fetches_rows()) {
      root = make_fetch(context, std::move(root), *scan, extent.catalog(), extent.table(),
                        with_columns_of(on_rows, wanted));
    }
    return {make_filter(context, std::move(root), on_rows), [scan] { return scan->estimate(); }};
  }
};

class AccessPlanner {
 public:
  AccessPlanner(const Planning& planning, const Access& access)
      : planning_(planning), access_(access), table_(access.table) {}

  std::vector<Candidate> plan() {
    planning_.footprint.add(table_);
    if (!planning_.shortcuts) {
      add_scan({.extent = {planning_.catalog, table_, nullptr, {}},
                .on_entries = access_.conditions,
                .wanted = access_.wanted});
      return std::move(candidates_);
    }
    std::vector<Path> paths = list_paths();
    const Path whole_rows = paths.front();
    if (whole_rows.extent.bounds().listed_fields() == table_.key.size()) {
      add_key_lookup(whole_rows);
      return std::move(candidates_);
    }
    std::ranges::stable_sort(paths, std::greater(),
                             [this](const Path& path) { return promise_of(path); });
    if (dominates(paths.front())) {
      add_scan(paths.front());
      candidates_.back().dominates = true;
      return std::move(candidates_);
    }
    const bool table_helps = helps(whole_rows);
    for (Path& path : paths) {
      if (helps(path)) {
        add_scan(path);
        if (path.on_bitmaps = take_bitmap_conditions(table_, path.on_rows);
            !path.on_bitmaps.empty()) {
          add_scan(path);
        }
      }
    }
    add_bitmap_scan();
    if (!table_helps) {
      add_scan(whole_rows);
    }
    return std::move(candidates_);
  }

 private:
  std::vector<Path> list_paths() const {
    std::vector<Path> paths;
    for (const Index* index : ordered_structures(table_)) {
      if (index != nullptr && !could_help(*index)) {
        continue;
      }
      Path& path =
          paths.emplace_back(Path{.extent = {planning_.catalog, table_, index, access_.conditions},
                                  .wanted = access_.wanted});
      path.match(access_.order);
      path.divide_conditions();
      if (access_.likes_key_order &&
          planning_.context.store->shard_count() <= kMostShardsMergedForLooks) {
        path.scan_order.merge = ScanOrder::Merge::Shards;
      }
    }
    return paths;
  }

  bool could_help(const Index& index) const {
    const std::uint32_t first = index.columns.front().column;
    const bool leads_order = !access_.order.empty() && access_.order[0].expr.op == Op::Column &&
                             access_.order[0].expr.index == first;
    return leads_order || restriction_of(access_.conditions, first).shape != Restriction::Anything;
  }

  static bool helps(const Path& path) {
    return path.extent.bounds().bounded_fields() > 0 || path.ordered_terms > 0;
  }
  bool is_ordered(const Path& path) const { return path.ordered_terms == access_.order.size(); }

  /// It reads nothing but the answer.
  bool dominates(const Path& path) const {
    return !path.rejects() && is_ordered(path) && (access_.limited || !path.fetches_rows());
  }

  std::tuple<bool, std::size_t, std::size_t, bool, bool> promise_of(const Path& path) const {
    const KeyBounds& bounds = path.extent.bounds();
    return {dominates(path), bounds.listed_fields(), bounds.bounded_fields(), is_ordered(path),
            !path.fetches_rows()};
  }

  void add_key_lookup(const Path& path) {
    OperatorPtr rows = make_key_lookup(planning_.context, path.extent,
                                       with_columns_of(path.on_entries, access_.wanted));
    const std::uint64_t keys = path.extent.bounds().most_prefixes();
    add({.root = make_filter(planning_.context, std::move(rows), path.on_entries),
         .entries = [keys] { return keys; },
         .entry_cost = kFetchCost,
         .dominates = true},
        {});
  }

  void add_scan(const Path& path) {
    planning_.footprint.add(table_, path.extent.index());
    note_bitmaps(path.on_bitmaps);
    Candidate candidate = path.build(planning_.context);
    candidate.rejects = path.rejects();
    candidate.entry_cost = path.extent.index() == nullptr ? kRowCost
                           : path.on_bitmaps.empty()      ? kIndexEntryCost
                                                          : kSievedEntryCost;
    if (path.fetches_rows()) {
      // A test of the entries is taken to spare half of the fetches.
      const bool is_tested = !path.on_entries.empty() || !path.on_bitmaps.empty();
      (path.on_rows.empty() ? candidate.match_cost : candidate.entry_cost) +=
          is_tested ? kFetchCost / 2 : kFetchCost;
    }
    if (planning_.shortcuts && access_.order.empty() && !access_.likes_key_order) {
      candidate.make_again = [path](Context& context) { return path.build(context).root; };
    }
    add(std::move(candidate),
        {path.ordered_terms, !path.rejects() && path.scan_order.merge == ScanOrder::Merge::Shards});
  }

  void add_bitmap_scan() {
    Conditions on_rows = access_.conditions;
    const Conditions on_bitmaps = take_bitmap_conditions(table_, on_rows);
    if (on_bitmaps.empty()) {
      return;
    }
    note_bitmaps(on_bitmaps);
    auto owned_scan =
        std::make_unique<BitmapScan>(planning_.context, planning_.catalog, table_, on_bitmaps);
    BitmapScan* scan = owned_scan.get();
    OperatorPtr rows =
        make_fetch(planning_.context, std::move(owned_scan), *scan, planning_.catalog, table_,
                   with_columns_of(on_rows, access_.wanted));
    add({.root = make_filter(planning_.context, std::move(rows), on_rows),
         .entries = [scan] { return scan->filter().estimate(); },
         .entry_cost = 2 * kFetchCost,  // A row number leads to the key first.
         .rejects = !on_rows.empty()},
        {});
  }

  void note_bitmaps(const Conditions& conditions) const {
    if (!conditions.empty()) {
      planning_.footprint.add_bitmaps(table_);
    }
  }

  /// Sorts whatever the candidate does not deliver in order.
  void add(Candidate candidate, const Presorted& presorted) {
    candidate.bounds_matches_of = &table_;
    if (presorted.terms < access_.order.size()) {
      candidate.root = make_sort(planning_.context, std::move(candidate.root), access_.order,
                                 wanted_fields(table_.column_types(), access_.wanted), presorted);
      candidate.match_cost += kSortCost;
      candidate.streams = presorted.terms > 0;
      candidate.rejects |= !presorted.jumps;
    }
    candidates_.push_back(std::move(candidate));
  }

  const Planning& planning_;
  const Access& access_;
  const Table& table_;
  std::vector<Candidate> candidates_;
};

}  // namespace

void Footprint::add(const Table& table, const Index* index) {
  intern(structures, index != nullptr ? index->id : table.id);
  intern(structures, table.forwards);
  has_totals |= table.view.has_value();
}

void Footprint::add_bitmaps(const Table& table) {
  has_totals = true;
  intern(structures, table.numbers);
  for (const Index& index : table.indexes) {
    if (index.kind == catalog::IndexKind::Bitmap) {
      intern(structures, index.id);
    }
  }
}

std::vector<Candidate> list_candidates(const Planning& planning, const Access& access) {
  return AccessPlanner(planning, access).plan();
}

std::optional<Extent> find_exact_extent(const Planning& planning, const Table& table,
                                        const Conditions& conditions) {
  for (const Index* index : ordered_structures(table)) {
    if (Extent extent(planning.catalog, table, index, conditions);
        extent.bounds().unsettled().empty()) {
      // Counting by whole primary keys would ask every shard, where a lookup asks one or two.
      if (index == nullptr && !conditions.empty() &&
          extent.bounds().listed_fields() == table.key.size()) {
        return std::nullopt;
      }
      planning.footprint.add(table, index);
      return extent;
    }
  }
  return std::nullopt;
}

std::vector<Field> wanted_fields(std::span<const DataType> types, const ColumnSet& wanted) {
  std::vector<Field> fields;
  for (std::uint32_t column = 0; column < types.size(); ++column) {
    if (wanted[column]) {
      fields.push_back({column, types[column]});
    }
  }
  return fields;
}

}  // namespace ostraca::query
