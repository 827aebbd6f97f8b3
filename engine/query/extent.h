#pragma once

#include <optional>
#include <span>
#include <vector>

#include "query/key_bounds.h"
#include "query/operator.h"

namespace ostraca::query {

/// The entries of a table, or of one of its ordered indexes, that can meet some conditions: ranges
/// of its key, each on the shards that can hold it.
class Extent {
 public:
  /// Borrows all of them. `index` is null for the table's own rows.
  Extent(const Catalog& catalog, const Table& table, const Index* index,
         const Conditions& conditions);

  const Catalog& catalog() const { return *catalog_; }
  const Table& table() const { return *table_; }
  const Index* index() const { return index_; }
  StructureId structure() const { return index_ != nullptr ? index_->id : table_->id; }
  const std::vector<Field>& key_fields() const { return key_fields_; }
  const KeyBounds& bounds() const { return bounds_; }

  /// The ranges under this run's parameters. The caller may narrow them.
  std::span<KeyRange> resolve(const Context& context);
  /// For a range from the last `resolve`. Valid until the next call.
  std::span<const ShardId> shards_of(const KeyRange& range);

  /// Exact, in logarithmic work. An estimate is as exact, but does not count as a read.
  std::uint64_t count(const Context& context) { return sum(context, true); }
  std::uint64_t estimate(const Context& context) { return sum(context, false); }

  /// Such as "index by_user where user_id = 7, on 1 of 8 shards".
  std::string describe(const Context& context);

 private:
  const routing::Placement& placement() const {
    return index_ != nullptr ? index_->placement : table_->placement;
  }
  std::uint64_t sum(const Context& context, bool reads);

  const Catalog* catalog_;
  const Table* table_;
  const Index* index_;
  std::vector<Field> key_fields_;
  KeyBounds bounds_;
  /// Where the shard key's fields are in the key, if every range lists them.
  std::vector<std::size_t> shard_key_fields_;
  /// Otherwise, the listed values of the shard key, if the conditions have any.
  std::optional<KeyBounds> shard_keys_;
  std::vector<ShardId> shards_;
  std::string shard_key_;
};

/// Replaces `out` with the fields of `key` at these positions, ascending whatever they were.
void pick_fields(std::string_view key, std::span<const Field> fields,
                 std::span<const std::size_t> positions, std::string& out);

/// Where each of the columns is among `fields`; past the end if it is not.
std::vector<std::size_t> positions_of(std::span<const std::uint32_t> columns,
                                      std::span<const Field> fields);

}  // namespace ostraca::query
