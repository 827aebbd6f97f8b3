#pragma once

#include "query/extent.h"
#include "query/row_sieve.h"

namespace ostraca::query {

/// How a scan's key serves an order.
struct ScanOrder {
  enum class Merge {
    None,    ///< Shard after shard.
    Shards,  ///< Range after range, in key order.
    All,     ///< The ranges too, by what follows their listed values.
  };

  Merge merge = Merge::None;
  std::size_t first_field = 0;  ///< Of the key, which the order's first term stands for.
  bool inverted = false;
};

/// Streams the entries of an extent as rows of its table, with the wanted columns that they hold.
/// Any start takes logarithmic work. So does any offset, unless there is a sieve.
class Scan final : public Operator, public Pointers {
 public:
  Scan(Context& context, Extent extent, const ScanOrder& order, const ColumnSet& wanted,
       const Conditions& on_bitmaps);

  /// The entries that a run would visit, or nothing if the bitmaps cannot serve it.
  std::optional<std::uint64_t> estimate();

  void open(const Window& window) override;
  const ValueView* next() override;
  bool has_next() override { return step(); }
  std::uint64_t count() override;
  void close() override;
  /// For an index, with the table's `slot_column` among the wanted.
  ShardId locate(std::string& key) override;

  std::string describe() override;
  std::vector<std::string> column_names() override { return extent_.table().column_names(); }

 private:
  std::size_t prefix_bytes(const KeyRange& range) const;
  void start_at(const Cut& cut, bool inverted);
  void gather_slices();
  bool open_next_group();

  bool step() {
    while (step_to_next_entry()) {
      if (!sieve_ || passes_sieve()) {
        return true;
      }
    }
    return false;
  }

  bool passes_sieve() {
    if (!sieve_->admits(cursor_.entry())) {
      return false;
    }
    const bool skipped = sieved_offset_ > 0;
    sieved_offset_ -= skipped ? 1 : 0;
    return !skipped;
  }

  bool step_to_next_entry() {
    if (remaining_ == 0) {
      return false;
    }
    --remaining_;
    context_.monitor->check();
    if (cursor_.valid()) {
      cursor_.advance();
    }
    return cursor_.valid() || open_next_group();
  }

  Extent extent_;
  const ScanOrder order_;
  const table::EntryDecoder decoder_;
  const table::RowLocator locator_;
  const std::vector<std::size_t> primary_key_fields_;
  std::optional<RowSieve> sieve_;

  std::span<KeyRange> ranges_;  ///< Those not yet begun or finished.
  std::size_t next_shard_ = 0;
  bool backward_ = false;
  std::uint64_t offset_ = 0;
  std::uint64_t sieved_offset_ = 0;  ///< Counts only the entries that the sieve admits.
  std::uint64_t remaining_ = 0;
  std::vector<txn::Slice> slices_;
  storage::MergeCursor cursor_;
  std::string bound_;
  std::vector<ValueView> row_;
  Arena text_;
};

}  // namespace ostraca::query
