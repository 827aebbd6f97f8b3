#include "query/group_table.h"

#include "types/record.h"

namespace ostraca::query {
namespace {

// A slot of the hash table, and the room that it keeps free or needs to grow.
constexpr std::size_t kBytesPerKey = 64;

}  // namespace

GroupTable::GroupTable(const Context& context, const Grouping& grouping)
    : context_(context), grouping_(grouping), charge_(context.store->budget()) {
  for (const Aggregate& aggregate : grouping.aggregates) {
    const bool sums_doubles =
        aggregate.kind != AggregateKind::Count && aggregate.argument.type.kind == Type::Double;
    bytes_per_group_ += 2 * sizeof(Accumulator) + (aggregate.is_extreme() ? 2 * sizeof(Value)
                                                   : sums_doubles         ? sizeof(DoubleSum)
                                                                          : 0);
  }
}

void GroupTable::reset() {
  constexpr std::size_t kKeptBytes = 16 << 10;
  if (bytes_ > kKeptBytes) {
    positions_ = decltype(positions_)();
    accumulators_ = std::vector<Accumulator>();
  }
  positions_.clear();
  accumulators_.clear();
  keys_.reset();
  bytes_ = 0;
  charge_.set(0);
  if (grouping_.groups.empty()) {
    key_.clear();
    find_group();
  }
}

void GroupTable::remember(std::size_t totals) {
  positions_.emplace(keys_.copy(key_), totals);
  bytes_ += key_.size() + kBytesPerKey + (totals == kNoTotals ? 0 : bytes_per_group_);
  charge_.set(bytes_);
}

Accumulator* GroupTable::find_group() {
  if (const auto found = positions_.find(key_); found != positions_.end()) {
    return accumulators_.data() + found->second;
  }
  const std::size_t position = accumulators_.size();
  accumulators_.resize(position + grouping_.aggregates.size());
  remember(position);
  return accumulators_.data() + position;
}

void GroupTable::add(const ValueView* row) {
  scratch_.reset();
  const Scope scope = context_.scope(row, scratch_);
  ValueView computed;
  key_.clear();
  for (const Expr& group : grouping_.groups) {
    append_key(key_, evaluate_in_place(group, scope, computed));
  }
  Accumulator* totals = grouping_.groups.empty() ? accumulators_.data() : find_group();
  const std::size_t group_bytes = key_.size();
  for (std::size_t i = 0; i < grouping_.aggregates.size(); ++i) {
    const Aggregate& aggregate = grouping_.aggregates[i];
    if (!grouping_.partials.empty() && grouping_.partials[i]) {
      totals[i].merge(aggregate, row[*grouping_.partials[i]]);
    } else if (const ValueView& value = evaluate_in_place(aggregate.argument, scope, computed);
               !aggregate.distinct) {
      totals[i].add(aggregate, value);
    } else if (!value.is_null()) {
      key_.resize(group_bytes);
      append_key(key_, i);
      append_key(key_, value);
      if (!positions_.contains(key_)) {
        remember(kNoTotals);
      }
    }
  }
}

void GroupTable::add_rows(std::uint64_t rows) {
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    accumulators_[i].merge(grouping_.aggregates[i], rows);
  }
}

void GroupTable::empty_into(storage::Sorter& sorter) {
  std::string record;
  for (const auto& [key, position] : positions_) {
    record.clear();
    scratch_.reset();
    for (std::size_t i = 0; position != kNoTotals && i < grouping_.aggregates.size(); ++i) {
      append_record_field(record,
                          accumulators_[position + i].partial(grouping_.aggregates[i], scratch_));
    }
    sorter.add(key, record);
  }
  reset();
}

std::vector<Field> GroupTable::partial_fields(const Grouping& grouping) {
  std::vector<DataType> types;
  for (const Aggregate& aggregate : grouping.aggregates) {
    const bool is_result = aggregate.is_extreme() || aggregate.kind == AggregateKind::Count;
    types.push_back(is_result ? aggregate.type : DataType{Type::Blob});
  }
  return fields_of(types);
}

}  // namespace ostraca::query
