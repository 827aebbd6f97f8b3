#include "table/bitmap_index.h"

#include "table/maintainer.h"

namespace ostraca::table {
namespace {

// Each commit rewrites the list and each read applies it, while a fold rewrites up to 8 KiB.
constexpr std::size_t kMostToggles = 48;
constexpr char kBitmapPart = 'b';
constexpr char kTogglesPart = 't';

using Toggle = std::uint16_t;
using Toggles = boost::container::small_vector<std::uint32_t, 2 * kMostToggles>;

void append_toggles(std::string_view packed, Toggles& numbers) {
  for (std::size_t at = 0; at < packed.size(); at += sizeof(Toggle)) {
    numbers.push_back(load<Toggle>(&packed[at]));
  }
}

// Sorts, and drops the pairs that cancel.
void reduce_toggles(Toggles& numbers) {
  if (!std::ranges::is_sorted(numbers)) {
    std::ranges::sort(numbers);
  }
  std::size_t kept = 0;
  for (const std::uint32_t number : numbers) {
    if (kept > 0 && numbers[kept - 1] == number) {
      --kept;
    } else {
      numbers[kept++] = number;
    }
  }
  numbers.resize(kept);
}

class BitmapMaintainer final : public Maintainer,
                               public txn::Resolver,
                               public std::enable_shared_from_this<BitmapMaintainer> {
 public:
  BitmapMaintainer(CatalogPtr catalog, const Table& table, const Index& index)
      : catalog_(std::move(catalog)),
        index_(index),
        fields_{index.columns.front(), table.field(table.number_column)} {}

  void install(const RowChange& change, txn::Writer& writer, Scratch& scratch) const override {
    if (change.keeps(fields_)) {
      return;
    }
    for (const RowImage* row : {&change.before, &change.after}) {
      if (*row && !(*row)[fields_[1].column].is_null()) {
        const auto number = static_cast<std::uint64_t>((*row)[fields_[1].column].integer());
        scratch.key.clear();
        append_key(scratch.key, (*row)[fields_[0].column]);
        append_key(scratch.key, number / kChunkRows);
        check_key_size(scratch.key, index_.name);
        writer.defer(index_.id, *this, scratch.key, bytes_of(static_cast<Toggle>(number)));
      }
    }
  }

  std::shared_ptr<const Resolver> share() const override { return shared_from_this(); }

  void resolve(std::span<const txn::Change* const> deltas, txn::Writer& writer) const override {
    const txn::Source entries = writer.source(index_.id);
    Toggles toggles;
    std::string key;
    for (std::size_t i = 0; i < deltas.size();) {
      std::string_view chunk = deltas[i]->key();
      key.assign(chunk).push_back(kTogglesPart);
      const PartitionId partition{
          index_.id, catalog_->slots[routing::slot_of_key(take_key_bytes(chunk, false))]};
      txn::Found found;
      const bool had_toggles = entries.get(partition.shard, key, found);
      toggles.clear();
      append_toggles(had_toggles ? found.value : "", toggles);
      for (chunk = deltas[i]->key(); i < deltas.size() && deltas[i]->key() == chunk; ++i) {
        append_toggles(deltas[i]->value(), toggles);
      }
      reduce_toggles(toggles);

      const bool fold = toggles.size() > kMostToggles;
      std::array<Toggle, kMostToggles> packed;
      const std::size_t listed = fold ? 0 : toggles.size();
      std::copy_n(toggles.begin(), listed, packed.begin());
      writer.put_or_erase(partition, had_toggles, key,
                          bytes_of(packed).substr(0, listed * sizeof(Toggle)));
      if (fold) {
        key.back() = kBitmapPart;
        const bool had_bitmap = entries.get(partition.shard, key, found);
        Bitmap bitmap = had_bitmap ? Bitmap::decode(found.value) : Bitmap();
        bitmap.toggle(Bitmap({toggles.data(), toggles.size()}));
        writer.put_or_erase(partition, had_bitmap, key, bitmap.empty() ? "" : bitmap.encode());
      }
    }
  }

 private:
  const CatalogPtr catalog_;
  const Index& index_;
  const std::array<Field, 2> fields_;  ///< The value and the row number.
};

}  // namespace

MaintainerPtr maintain_bitmap_index(CatalogPtr catalog, const Table& table, const Index& index) {
  return std::make_shared<BitmapMaintainer>(std::move(catalog), table, index);
}

ValueChunks::ValueChunks(const txn::Source& entries, const routing::SlotMap& slots,
                         std::string_view value, bool detach)
    : range_(KeyRange::with_prefix(value)),
      cursor_(entries.slice(slots[routing::slot_of_key(value)], range_.low, range_.high), false,
              detach) {}

Bitmap ValueChunks::read(std::uint64_t chunk) {
  key_ = range_.low;
  append_key(key_, chunk);
  if (std::exchange(next_chunk_, chunk + 1) != chunk) {
    cursor_.seek(key_);
  }
  Bitmap bitmap;
  for (; cursor_.valid() && cursor_.entry().key.starts_with(key_); cursor_.advance()) {
    const storage::EntryView& entry = cursor_.entry();
    if (entry.key.back() == kBitmapPart) {
      bitmap = Bitmap::decode(entry.value);
    } else {
      Toggles toggles;
      append_toggles(entry.value, toggles);
      bitmap.toggle(Bitmap({toggles.data(), toggles.size()}));
    }
  }
  return bitmap;
}

void list_values(const txn::Source& entries, std::size_t shards, const KeyRange& range,
                 std::size_t most, std::vector<std::string>& values) {
  for (std::size_t shard = 0; shard < shards; ++shard) {
    storage::SliceCursor cursor(entries.slice(static_cast<ShardId>(shard), range.low, range.high),
                                false);
    for (cursor.rewind(); cursor.valid() && values.size() < most;
         cursor.seek(KeyRange::with_prefix(values.back()).high)) {
      std::string_view key = cursor.entry().key;
      values.emplace_back(take_key_bytes(key, false));
    }
  }
}

std::uint64_t count_chunks(storage::Sequences& sequences, const Table& table) {
  return sequences.of(table.numbers) / kChunkRows + 1;
}

}  // namespace ostraca::table
