#pragma once

#include "ostraca/value.h"
#include "types/arena.h"
#include "types/data_type.h"

namespace ostraca {

/// Rejects what a caller can build but SQL cannot hold: NaN and infinities, a decimal of too many
/// digits or an invalid scale, a date outside the years 1 to 9999, text that is not UTF-8.
void check_input(ValueView value);

/// The one conversion from input to a column's type. Text converts as a quoted literal does,
/// numbers convert among themselves, and excess decimal digits round half away from zero. Anything
/// that would lose more than that (2.5 to BIGINT, a number to TEXT) throws. NULL stays NULL.
ValueView convert(ValueView value, const DataType& type, Arena& arena);

/// Whether `convert` accepts at least some values of `from`.
bool is_assignable(const DataType& from, const DataType& to);

/// SQL's CAST: as `convert`, but numbers truncate to BIGINT, timestamps to DATE, and anything
/// prints as TEXT.
ValueView cast(ValueView value, const DataType& type, Arena& arena);

}  // namespace ostraca
