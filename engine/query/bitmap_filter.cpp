#include "query/bitmap_filter.h"

#include <fmt/format.h>

#include "query/value_ranges.h"

namespace ostraca::query {
namespace {

constexpr std::size_t kMostValues = 1024;
constexpr std::size_t kMostPinnedValues = 8;
constexpr std::uint64_t kSampledChunks = 3;

}  // namespace

const Index* bitmap_index_on(const Table& table, std::uint32_t column) {
  const auto found = std::ranges::find_if(table.indexes, [column](const Index& index) {
    return index.kind == catalog::IndexKind::Bitmap && !index.building &&
           index.columns.front().column == column;
  });
  return found == table.indexes.end() ? nullptr : &*found;
}

std::optional<ValueReaders> open_values(const Context& context, const Catalog& catalog,
                                        const Index& index, std::span<const KeyRange> ranges,
                                        bool are_points) {
  const txn::Source entries = context.reader.source(index.id);
  std::vector<std::string> values;
  for (const KeyRange& range : ranges) {
    if (are_points) {
      values.push_back(range.low);
    } else {
      table::list_values(entries, context.reader.shard_count(), range, kMostValues + 1, values);
    }
    if (values.size() > kMostValues) {
      return std::nullopt;
    }
  }
  std::ranges::sort(values);
  ValueReaders readers;
  for (const std::string& value : values) {
    readers.push_back(std::make_unique<table::ValueChunks>(entries, catalog.slots, value,
                                                           values.size() > kMostPinnedValues));
  }
  return readers;
}

bool BitmapFilter::can_answer(const Table& table, const Expr& condition) {
  return table.numbered && compile(table, condition, true).has_value();
}

BitmapFilter::BitmapFilter(const Context& context, const Catalog& catalog, const Table& table,
                           Conditions conditions)
    : context_(context), catalog_(catalog), table_(table), conditions_(std::move(conditions)) {
  for (const Expr* condition : conditions_) {
    root_.terms.push_back(compile(table, *condition, true).value());
  }
}

std::optional<BitmapFilter::Node> BitmapFilter::compile(const Table& table, const Expr& condition,
                                                        bool truth) {
  if (condition.op == Op::Not) {
    return compile(table, condition.args[0], !truth);
  }
  for (const Index& index : table.indexes) {
    const std::uint32_t column = index.columns.front().column;
    if (&index == bitmap_index_on(table, column) &&
        restriction_of(condition, column, truth).exact) {
      return Node{.index = &index, .condition = &condition, .truth = truth};
    }
  }
  if (condition.op != Op::And && condition.op != Op::Or) {
    return std::nullopt;
  }
  Node node{.needs_all = (condition.op == Op::And) == truth};
  for (const Expr& arg : condition.args) {
    std::optional<Node> term = compile(table, arg, truth);
    if (!term) {
      return std::nullopt;
    }
    node.terms.push_back(std::move(*term));
  }
  return node;
}

bool BitmapFilter::open(Node& node) {
  if (node.index == nullptr) {
    return std::ranges::all_of(node.terms, [this](Node& term) { return open(term); });
  }
  scratch_.reset();
  const Field& field = node.index->columns.front();
  const ValueRanges ranges =
      ranges_of(*node.condition, field, context_.scope(nullptr, scratch_), node.truth);
  const bool are_points =
      restriction_of(*node.condition, field.column, node.truth).shape == Restriction::Points;
  std::optional<ValueReaders> values =
      open_values(context_, catalog_, *node.index, ranges, are_points);
  node.values = values ? std::move(*values) : ValueReaders();
  return values.has_value();
}

void BitmapFilter::close(Node& node) {
  node.values.clear();
  for (Node& term : node.terms) {
    close(term);
  }
}

Bitmap BitmapFilter::intersect(std::span<Node> terms, std::uint64_t chunk) {
  Bitmap rows = evaluate(terms.front(), chunk);
  for (std::size_t i = 1; i < terms.size() && !rows.empty(); ++i) {
    rows.intersect(evaluate(terms[i], chunk));
  }
  return rows;
}

Bitmap BitmapFilter::evaluate(Node& node, std::uint64_t chunk) {
  if (node.index == nullptr && node.needs_all) {
    return intersect(node.terms, chunk);
  }
  Bitmap rows;
  for (const auto& value : node.values) {
    rows.unite(value->read(chunk));
  }
  for (Node& term : node.terms) {
    rows.unite(evaluate(term, chunk));
  }
  return rows;
}

std::uint64_t BitmapFilter::count_in(std::uint64_t chunk) {
  const std::span<Node> terms = root_.terms;
  if (terms.size() == 1) {
    return rows_in(chunk).count();
  }
  return intersect(terms.first(terms.size() - 1), chunk)
      .count_shared_with(evaluate(terms.back(), chunk));
}

std::optional<std::uint64_t> BitmapFilter::estimate() {
  std::optional<std::uint64_t> rows;
  if (open()) {
    // The last chunk is seldom full, and holds the newest rows, which often differ from the rest.
    const std::uint64_t full = chunks() - 1;
    const std::uint64_t samples = std::min(full, kSampledChunks);
    rows = count_in(full);
    for (std::uint64_t i = 0; i < samples; ++i) {
      *rows += count_in(full * (2 * i + 1) / (2 * samples)) * full / samples;
    }
  }
  close();
  return rows;
}

std::string BitmapFilter::describe() const {
  ColumnSet columns(table_.columns.size());
  for (const Expr* condition : conditions_) {
    mark_columns(*condition, columns);
  }
  std::vector<std::string_view> names;
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    if (columns[column]) {
      names.push_back(bitmap_index_on(table_, column)->name);
    }
  }
  return fmt::format("bitmap {} where {}", fmt::join(names, ", "),
                     describe_all(conditions_, table_.column_names()));
}

}  // namespace ostraca::query
