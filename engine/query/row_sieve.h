#pragma once

#include <bitset>
#include <boost/unordered/unordered_flat_map.hpp>

#include "query/bitmap_filter.h"
#include "storage/merge_cursor.h"
#include "types/record.h"

namespace ostraca::query {

/// Tests the entries of an ordered index against a bitmap filter, by the row number that each one
/// holds, so that rejected rows are never read.
class RowSieve {
 public:
  RowSieve(const Context& context, const Catalog& catalog, const Table& table,
           Conditions conditions);

  BitmapFilter& filter() { return filter_; }

  void open() { filter_.open(); }
  void close();

  bool admits(const storage::EntryView& entry) {
    return admits(leading_integer(entry.value, entry.end()));
  }

  /// How many it admits of the cursor's entry and of up to `most` after it, which the cursor passes
  /// and which are taken off `most`.
  std::uint64_t count_stretch(storage::MergeCursor& cursor, std::uint64_t& most);

  /// A number of the slices' entries, in their merged order, that can be passed with nearly
  /// `offset` admitted ones among them. Those are taken off `offset`.
  std::uint64_t leap(std::span<const txn::Slice> slices, bool backward, std::uint64_t& offset);

 private:
  using Bits = std::bitset<table::kChunkRows>;

  struct Chunk {
    Bitmap rows;
    std::size_t probes = 0;
    std::unique_ptr<Bits> bits;  ///< The same rows, once enough probes have come to pay for it.
  };

  bool admits(std::uint64_t number) {
    return number / table::kChunkRows == last_chunk_ ? (*last_bits_)[number % table::kChunkRows]
                                                     : probe(number);
  }
  bool probe(std::uint64_t number);
  void forget_chunks();
  std::uint64_t count_between(std::span<const txn::Slice> slices, std::string_view low,
                              std::string_view high);

  const Context& context_;
  BitmapFilter filter_;
  boost::unordered_flat_map<std::uint64_t, Chunk> chunks_;
  std::uint64_t last_chunk_ = UINT64_MAX;
  const Bits* last_bits_ = nullptr;
  storage::Charge charge_;
};

}  // namespace ostraca::query
