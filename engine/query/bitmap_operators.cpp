#include "query/bitmap_operators.h"

#include "query/operators.h"
#include "table/row_numbers.h"

namespace ostraca::query {
namespace {

constexpr std::size_t kMostGroups = 1 << 16;

}  // namespace

BitmapScan::BitmapScan(Context& context, const Catalog& catalog, const Table& table,
                       Conditions conditions)
    : Operator(context),
      catalog_(catalog),
      table_(table),
      locator_(catalog, table),
      filter_(context, catalog, table, std::move(conditions)) {}

void BitmapScan::open(const Window& window) {
  filter_.open();
  next_chunk_ = 0;
  offset_ = window.offset;
  numbers_.clear();
  position_ = 0;
}

const ValueView* BitmapScan::next() {
  context_.monitor->check();
  while (position_ == numbers_.size()) {
    if (next_chunk_ >= filter_.chunks()) {
      return nullptr;
    }
    const Bitmap rows = filter_.rows_in(next_chunk_++);
    if (const std::uint64_t count = rows.count(); count <= offset_) {
      offset_ -= count;
    } else {
      numbers_ = rows.numbers();
      position_ = std::exchange(offset_, 0);
    }
  }
  number_ = (next_chunk_ - 1) * table::kChunkRows + numbers_[position_++];
  return &number_;
}

void BitmapScan::close() {
  filter_.close();
  numbers_ = std::vector<std::uint32_t>();
}

ShardId BitmapScan::locate(std::string& key) {
  const auto number = static_cast<std::uint64_t>(number_.integer());
  txn::Found found;
  if (!context_.reader.source(table_.numbers)
           .get(catalog_.slots[table::slot_of_number(number)], table::key_of_number(number),
                found)) {
    locator_.fail_dangling("a bitmap");
  }
  const table::RowPointer pointer = table::RowPointer::decode(found.value);
  key = pointer.key;
  return catalog_.slots[pointer.away ? *pointer.away : locator_.home_of(key)];
}

bool BitmapCount::can_answer(const Table& table, const Conditions& conditions,
                             const Grouping& grouping) {
  const auto is_facet = [&](const Expr& group) {
    return group.op == Op::Column && bitmap_index_on(table, group.index) != nullptr;
  };
  return (!conditions.empty() || !grouping.groups.empty()) && grouping.only_counts_rows() &&
         std::ranges::all_of(grouping.groups, is_facet) &&
         std::ranges::all_of(conditions, [&](const Expr* condition) {
           return BitmapFilter::can_answer(table, *condition);
         });
}

BitmapCount::BitmapCount(Context& context, const Catalog& catalog, const Table& table,
                         const Conditions& conditions, const Grouping& grouping)
    : Operator(context),
      catalog_(catalog),
      table_(table),
      grouping_(grouping),
      row_(grouping.groups.size() + grouping.aggregates.size() + 1) {
  if (!conditions.empty()) {
    filter_.emplace(context, catalog, table, conditions);
  }
}

bool BitmapCount::open_bitmaps() {
  close();
  std::size_t groups = 1;
  for (const Expr& group : grouping_.groups) {
    const KeyRange everything;
    std::optional<ValueReaders> values = open_values(
        context_, catalog_, *bitmap_index_on(table_, group.index), {&everything, 1}, false);
    if (!values || (groups *= values->size()) > kMostGroups) {
      return false;
    }
    facets_.push_back(std::move(*values));
  }
  counts_.resize(groups);
  return !filter_ || filter_->open();
}

std::optional<std::uint64_t> BitmapCount::count_steps() {
  const bool is_usable = open_bitmaps();
  const std::uint64_t steps =
      counts_.size() * table::count_chunks(context_.store->sequences(), table_);
  close();
  return is_usable ? std::optional(steps) : std::nullopt;
}

void BitmapCount::open(const Window& window) {
  open_bitmaps();
  const std::uint64_t chunks = table::count_chunks(context_.store->sequences(), table_);
  for (std::uint64_t chunk = 0; chunk < chunks; ++chunk) {
    context_.monitor->check();
    count_chunk(chunk);
  }
  position_ = 0;
  skip(window.offset);
}

void BitmapCount::count_chunk(std::uint64_t chunk) {
  if (facets_.empty()) {
    counts_[0] += filter_->count_in(chunk);
    return;
  }
  const Bitmap selected = filter_ ? filter_->rows_in(chunk) : Bitmap();
  if (filter_ && selected.empty()) {
    return;
  }
  chunk_.clear();
  for (const ValueReaders& values : facets_) {
    std::vector<Bitmap>& bitmaps = chunk_.emplace_back(values.size());
    std::ranges::transform(values, bitmaps.begin(),
                           [chunk](const auto& value) { return value->read(chunk); });
  }
  count_within(filter_ ? &selected : nullptr, 0, 0);
}

// `rows` is null for all rows.
void BitmapCount::count_within(const Bitmap* rows, std::size_t facet, std::size_t group) {
  group *= chunk_[facet].size();
  for (const Bitmap& value : chunk_[facet]) {
    if (facet + 1 == chunk_.size()) {
      counts_[group] += rows != nullptr ? rows->count_shared_with(value) : value.count();
    } else if (!value.empty()) {
      Bitmap narrowed = value.copy();
      if (rows != nullptr) {
        narrowed.intersect(*rows);
      }
      count_within(&narrowed, facet + 1, group);
    }
    ++group;
  }
}

const ValueView* BitmapCount::next() {
  while (!facets_.empty() && position_ < counts_.size() && counts_[position_] == 0) {
    ++position_;
  }
  if (position_ == counts_.size()) {
    return nullptr;
  }
  text_.reset();
  std::ranges::fill(row_, counts_[position_]);
  std::size_t rest = position_++;
  for (std::size_t facet = facets_.size(); facet-- > 0; rest /= facets_[facet].size()) {
    std::string_view value = facets_[facet][rest % facets_[facet].size()]->value();
    row_[facet] = take_key_field(value, {0, grouping_.groups[facet].type}, text_);
  }
  return row_.data();
}

void BitmapCount::close() {
  facets_.clear();
  chunk_.clear();
  counts_ = std::vector<std::uint64_t>();
  if (filter_) {
    filter_->close();
  }
}

std::string BitmapCount::describe() {
  std::string text = "Count";
  for (const Expr& group : grouping_.groups) {
    text += fmt::format("{} bitmap {}",
                        &group == grouping_.groups.data() ? " by the values of" : " and",
                        bitmap_index_on(table_, group.index)->name);
  }
  return filter_ ? fmt::format("{} from {}", text, filter_->describe()) : text;
}

std::vector<std::string> BitmapCount::column_names() {
  return group_column_names(grouping_, table_.column_names());
}

}  // namespace ostraca::query
