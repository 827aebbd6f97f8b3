#pragma once

#include <span>
#include <string>
#include <string_view>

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

/// Fields that place values of these types in a row, in order.
std::vector<Field> fields_of(std::span<const DataType> types);

}  // namespace ostraca
