#include "query/extent.h"

#include <boost/container/small_vector.hpp>

namespace ostraca::query {

void pick_fields(std::string_view key, std::span<const Field> fields,
                 std::span<const std::size_t> positions, std::string& out) {
  boost::container::small_vector<std::string_view, 8> taken;
  out.clear();
  for (const std::size_t position : positions) {
    while (taken.size() <= position) {
      taken.push_back(take_key_bytes(key, fields[taken.size()].descending));
    }
    if (fields[position].descending) {
      append_inverted(out, taken[position]);
    } else {
      out.append(taken[position]);
    }
  }
}

std::vector<std::size_t> positions_of(std::span<const std::uint32_t> columns,
                                      std::span<const Field> fields) {
  std::vector<std::size_t> positions;
  for (const std::uint32_t column : columns) {
    positions.push_back(std::ranges::find(fields, column, &Field::column) - fields.begin());
  }
  return positions;
}

Extent::Extent(const Catalog& catalog, const Table& table, const Index* index,
               const Conditions& conditions)
    : catalog_(&catalog),
      table_(&table),
      index_(index),
      key_fields_(index != nullptr ? table.key_fields(*index) : table.key_fields()),
      bounds_(key_fields_, conditions) {
  const std::vector<std::uint32_t>& shard_key = placement().columns;
  shard_key_fields_ =
      positions_of(shard_key, std::span(key_fields_).first(bounds_.listed_fields()));
  if (!shard_key.empty() && std::ranges::max(shard_key_fields_) < bounds_.listed_fields()) {
    return;
  }
  shard_key_fields_.clear();
  std::vector<Field> fields(shard_key.size());
  std::ranges::transform(shard_key, fields.begin(),
                         [&](std::uint32_t column) { return table.field(column); });
  if (KeyBounds keys(fields, conditions); keys.listed_fields() == fields.size()) {
    shard_keys_ = std::move(keys);
  }
}

std::span<KeyRange> Extent::resolve(const Context& context) {
  Arena scratch;
  const Scope scope = context.scope(nullptr, scratch);
  if (shard_keys_) {
    shards_.clear();
    for (const KeyRange& key : shard_keys_->compute(scope)) {
      shards_.push_back(catalog_->slots[placement().slot_of(key.low)]);
    }
    std::ranges::sort(shards_);
    shards_.erase(std::unique(shards_.begin(), shards_.end()), shards_.end());
  } else if (shard_key_fields_.empty()) {
    while (shards_.size() < context.reader.shard_count()) {
      shards_.push_back(static_cast<ShardId>(shards_.size()));
    }
  }
  return bounds_.compute(scope);
}

std::span<const ShardId> Extent::shards_of(const KeyRange& range) {
  if (shard_key_fields_.empty()) {
    return shards_;
  }
  pick_fields(range.low, key_fields_, shard_key_fields_, shard_key_);
  return {&catalog_->slots.shards[raw(placement().slot_of(shard_key_))], 1};
}

std::uint64_t Extent::sum(const Context& context, bool reads) {
  const txn::Source source = context.reader.source(structure());
  std::uint64_t total = 0;
  boost::container::static_vector<txn::Slice, storage::kMostSeeks> slices;
  for (const KeyRange& range : resolve(context)) {
    for (const ShardId shard : shards_of(range)) {
      slices.push_back(reads ? source.slice(shard, range.low, range.high)
                             : source.peek(shard, range.low, range.high));
      if (slices.size() == slices.capacity()) {
        total += storage::count_all({slices.data(), slices.size()});
        slices.clear();
      }
    }
  }
  return total + storage::count_all({slices.data(), slices.size()});
}

std::string Extent::describe(const Context& context) {
  std::string text = fmt::format("{} {}", table_->kind_name(), table_->name);
  if (index_ != nullptr) {
    const bool is_local = index_->kind == catalog::IndexKind::Local;
    text = fmt::format("{} index {} of {}", is_local ? "local" : "global", index_->name, text);
  }
  if (bounds_.bounded_fields() > 0) {
    text += " where " + describe_all(bounds_.used(), table_->column_names());
  }
  std::bitset<kMaxShards> shards;
  for (const KeyRange& range : resolve(context)) {
    std::ranges::for_each(shards_of(range), [&](ShardId shard) { shards[raw(shard)] = true; });
  }
  return fmt::format("{}, on {} of {} shards", text, shards.count(), context.reader.shard_count());
}

}  // namespace ostraca::query
