#pragma once

#include <span>
#include <string>
#include <string_view>

#include "types/bytes.h"
#include "types/key.h"

// The encoding of the columns that are not in an entry's key.
//
// Each field is a length byte and that many bytes; numbers drop their leading sign bytes. A field
// can be skipped without knowing its type, and fields missing at the end read as NULL, so the field
// count is all the schema version that a row needs.

namespace ostraca {

void append_record_field(std::string& record, ValueView value);
void append_record(std::string& record, std::span<const Field> fields, const ValueView* row);

/// Text borrows from `record`.
void decode_record(std::string_view record, std::span<const Field> fields, ValueView* row);

/// The number in the `length` bytes at `at`, of a record that goes on to `end`.
inline std::int64_t read_record_integer(const char* at, std::size_t length, const char* end) {
  if (length - 1 >= 8) {
    fail_malformed();
  }
  const std::uint64_t word =
      end - at >= 8 ? load<std::uint64_t>(at) : __builtin_bswap64(head_of({at, length}));
  const std::size_t unused_bits = 64 - 8 * length;
  return static_cast<std::int64_t>(word << unused_bits) >> unused_bits;
}

/// A record's first field, which is a BIGINT, or 0 for NULL. Bytes up to `end` may be read.
inline std::int64_t leading_integer(std::string_view record, const char* end) {
  return record.empty() || record[0] == 0
             ? 0
             : read_record_integer(record.data() + 1, record[0] - 1, end);
}

/// Fields that place values of these types in a row, in order.
std::vector<Field> fields_of(std::span<const DataType> types);

}  // namespace ostraca
