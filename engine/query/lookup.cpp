#include <array>

#include "query/operators.h"

namespace ostraca::query {
namespace {

/// Decodes a table's stored rows.
class RowReading : public Operator {
 public:
  RowReading(Context& context, OperatorPtr input, const Catalog& catalog, const Table& table,
             const ColumnSet& wanted)
      : Operator(context, std::move(input)),
        table_(table),
        locator_(catalog, table),
        decoder_(table.key_fields(), table.value_fields(), wanted),
        row_(wanted.size()) {}

  std::vector<std::string> column_names() override { return table_.column_names(); }

 protected:
  const ValueView* decode(std::string_view key, std::string_view value) {
    text_.reset();
    decoder_.decode({key, value}, row_.data(), text_);
    return row_.data();
  }

  const Table& table_;
  const table::RowLocator locator_;

 private:
  const table::EntryDecoder decoder_;
  std::vector<ValueView> row_;
  Arena text_;
};

class KeyLookup final : public RowReading {
 public:
  KeyLookup(Context& context, const Extent& extent, const ColumnSet& wanted)
      : RowReading(context, nullptr, extent.catalog(), extent.table(), wanted),
        bounds_(extent.bounds()) {}

  void open(const Window& window) override {
    scratch_.reset();
    keys_ = bounds_.compute(context_.scope(nullptr, scratch_));
    skip(window.offset);
  }

  const ValueView* next() override {
    while (!keys_.empty()) {
      context_.monitor->check();
      const std::string_view key = keys_.front().low;
      keys_ = keys_.subspan(1);
      if (locator_.find(context_.reader, key, found_)) {
        return decode(key, found_.value);
      }
    }
    return nullptr;
  }

  void close() override { found_.pin.reset(); }

  std::string describe() override {
    const std::string keys = describe_all(bounds_.used(), column_names());
    const bool forwards = locator_.may_forward() && !table_.placement.has_gene();
    return fmt::format("Look up {} {} by primary key where {}, on {} for each key",
                       table_.kind_name(), table_.name, keys,
                       forwards ? "at most 2 shards" : "1 shard");
  }

 private:
  KeyBounds bounds_;
  std::span<const KeyRange> keys_;
  txn::Found found_;
  Arena scratch_;
};

/// Reads rows in batches, so that their cache misses overlap.
class Fetch final : public RowReading {
 public:
  Fetch(Context& context, OperatorPtr input, Pointers& pointers, const Catalog& catalog,
        const Table& table, const ColumnSet& wanted)
      : RowReading(context, std::move(input), catalog, table, wanted), pointers_(pointers) {}

  void open(const Window& window) override {
    release();
    batch_size_ = std::clamp<std::uint64_t>(window.limit, 1, kLargestBatch);
    input_->open(window);
  }

  const ValueView* next() override {
    if (position_ == filled_ && !fill()) {
      return nullptr;
    }
    const txn::Lookup& row = batch_[position_++];
    if (!row.exists) {
      locator_.fail_dangling("an index entry");
    }
    return decode(row.key, row.found.value);
  }

  bool has_next() override { return position_ < filled_ || input_->has_next(); }

  void close() override {
    release();
    input_->close();
  }

  std::string describe() override {
    return fmt::format("Fetch rows of {} {}", table_.kind_name(), table_.name);
  }

 private:
  static constexpr std::size_t kLargestBatch = 32;

  void release() {
    for (; filled_ > 0; --filled_) {
      batch_[filled_ - 1].found.pin.reset();
    }
    position_ = 0;
  }

  bool fill() {
    release();
    for (; filled_ < batch_size_ && input_->next() != nullptr; ++filled_) {
      batch_[filled_].shard = pointers_.locate(keys_[filled_]);
      batch_[filled_].key = keys_[filled_];
    }
    // A second batch means that a filter is rejecting rows, so the limit was no guide.
    batch_size_ = std::min(2 * batch_size_, kLargestBatch);
    if (filled_ > 0) {
      context_.reader.source(table_.id).get_all(std::span(batch_).first(filled_));
    }
    return filled_ > 0;
  }

  Pointers& pointers_;
  std::size_t batch_size_ = 0;
  std::size_t filled_ = 0;
  std::size_t position_ = 0;
  std::array<txn::Lookup, kLargestBatch> batch_;
  std::array<std::string, kLargestBatch> keys_;
};

}  // namespace

OperatorPtr make_key_lookup(Context& context, const Extent& extent, const ColumnSet& wanted) {
  return std::make_unique<KeyLookup>(context, extent, wanted);
}

OperatorPtr make_fetch(Context& context, OperatorPtr input, Pointers& pointers,
                       const Catalog& catalog, const Table& table, const ColumnSet& wanted) {
  return std::make_unique<Fetch>(context, std::move(input), pointers, catalog, table, wanted);
}

}  // namespace ostraca::query
