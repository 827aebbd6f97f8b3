#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/operator.h"

namespace ostraca::query {

/// Sorts rows by encoded keys. A few rows, or the first few of many, stay in a heap; more go
/// through a `storage::Sorter`, which spills.
class RowSorter {
 public:
  /// Only `fields` of each row survive.
  RowSorter(const Context& context, std::vector<Field> fields);

  /// Begins a sort of which only the first `wanted` rows will be read.
  void start(std::uint64_t wanted = kNoLimit);
  void add(std::string_view key, const ValueView* row);
  std::uint64_t added() const { return added_; }

  /// After the last `add`. Null at the end.
  const ValueView* next();

  /// Gives up large buffers.
  void clear();

 private:
  struct Item {
    std::string key;
    std::string record;

    bool operator<(const Item& other) const { return compare_bytes(key, other.key) < 0; }
    std::size_t bytes() const { return sizeof(Item) + key.size() + record.size(); }
  };

  void move_to_sorter();

  const Context& context_;
  const std::vector<Field> fields_;
  std::uint64_t wanted_ = 0;
  std::uint64_t added_ = 0;
  std::vector<Item> items_;  ///< A heap once it is full. Those past `held_` only keep their memory.
  std::size_t held_ = 0;
  std::size_t held_bytes_ = 0;
  std::optional<std::size_t> read_;
  std::optional<storage::Sorter> sorter_;
  std::unique_ptr<storage::SortedEntries> sorted_;
  std::string record_;
  std::vector<ValueView> row_;
};

}  // namespace ostraca::query
