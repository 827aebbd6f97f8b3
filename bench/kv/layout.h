#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kv/store.h"

// How a table lies in a key-value store.
//
//   rows     primary key                -> the other fields, as varints and counted texts
//   index    terms, primary key         -> nothing
//   total    group                      -> row count, sum
//   ranking  sum descending, group      -> row count, sum

namespace ostraca::bench::kv {

inline constexpr Space kRows = 0;

/// A decoded row. Decimals and timestamps come back as integers.
using Fields = std::array<ValueView, 16>;

struct Tally {
  std::int64_t rows = 0;
  std::int64_t sum = 0;

  Tally& operator+=(const Tally& other) {
    rows += other.rows;
    sum += other.sum;
    return *this;
  }

  std::string_view bytes() const { return {reinterpret_cast<const char*>(this), sizeof(Tally)}; }
  /// Zero for an empty value.
  static Tally from_bytes(std::string_view bytes);
};

/// Keys sort as their terms do, given integers that are not negative and texts without a zero byte.
void append_term(std::string& key, ValueView value, Direction direction = Direction::Ascending);
std::int64_t integer_term(std::string_view key, Direction direction = Direction::Ascending);

/// The functions that take a `std::string&` overwrite it, and return its contents.
class Layout {
 public:
  Layout(const Schema& schema, bool keeps_totals);

  const Schema& schema() const { return schema_; }
  std::span<const Total> totals() const { return totals_; }

  const std::vector<SpaceInfo>& spaces() const { return spaces_; }
  static Space index_space(std::size_t index) { return 1 + index; }
  Space total_space(std::size_t total) const { return total_spaces_[total]; }
  Space ranking_space(std::size_t total) const { return total_spaces_[total] + 1; }

  std::size_t shard_of_key(ValueView key, std::size_t shards) const;

  static std::string_view row_key(ValueView key, std::string& out);
  static std::string_view row_value(Arguments row, std::string& out);
  /// Decodes the first `count` fields.
  Arguments decode(const Entry& row, std::size_t count, Fields& fields) const;

  std::string_view index_key(std::size_t index, Arguments row, std::string& out) const;
  /// The start of the index keys whose first terms are `values`.
  std::string_view index_prefix(std::size_t index, Arguments values, std::string& out) const;
  std::string_view row_key_in(std::size_t index, std::string_view entry, std::string& out) const;

  static std::string_view group_key(Arguments values, std::string& out);
  std::string_view group_key_of_row(std::size_t total, Arguments row, std::string& out) const;
  static std::string_view ranking_key(std::string_view group, const Tally& tally, std::string& out);

 private:
  const Schema& schema_;
  std::span<const Total> totals_;
  std::vector<SpaceInfo> spaces_;
  std::vector<Space> total_spaces_;
};

}  // namespace ostraca::bench::kv
