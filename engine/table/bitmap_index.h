#pragma once

#include <string>
#include <vector>

#include "storage/sequences.h"
#include "storage/slice_cursor.h"
#include "table/bitmap.h"
#include "table/row_layout.h"

// A bitmap index holds, for each value of its column (NULL too) and each chunk of 65,536 row
// numbers, up to two entries: a bitmap, and a short list of numbers toggled since that was written.
// A commit rewrites only the list, and folds it into the bitmap when it grows long.

namespace ostraca::table {

inline constexpr std::uint64_t kChunkRows = 1 << 16;

/// Reads the row numbers of one value, chunk by chunk. Ascending chunks cost no search.
class ValueChunks {
 public:
  /// `value` is encoded as a key.
  ValueChunks(const txn::Source& entries, const routing::SlotMap& slots, std::string_view value,
              bool detach);
  ValueChunks(const ValueChunks&) = delete;
  ValueChunks& operator=(const ValueChunks&) = delete;

  std::string_view value() const { return range_.low; }

  /// The numbers within the chunk, counted from its start.
  Bitmap read(std::uint64_t chunk);

 private:
  KeyRange range_;
  storage::SliceCursor cursor_;
  std::uint64_t next_chunk_ = UINT64_MAX;
  std::string key_;
};

/// Appends the encoded values within `range` that the index has entries for, until there are
/// `most`.
void list_values(const txn::Source& entries, std::size_t shards, const KeyRange& range,
                 std::size_t most, std::vector<std::string>& values);

/// The number of chunks that can hold a row.
std::uint64_t count_chunks(storage::Sequences& sequences, const Table& table);

}  // namespace ostraca::table
