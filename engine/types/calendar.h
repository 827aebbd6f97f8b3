#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ostraca/value.h"

namespace ostraca::calendar {

enum class Part {
  Microsecond,  ///< Of the minute, as in PostgreSQL; so is Millisecond.
  Millisecond,
  Second,
  Minute,
  Hour,
  Day,
  Week,  ///< By ISO 8601: weeks start on Monday, and the first holds the year's first Thursday.
  Month,
  Quarter,
  Year,
  DayOfWeek,     ///< Sunday is 0.
  IsoDayOfWeek,  ///< Sunday is 7.
  DayOfYear,
  IsoYear,
  Epoch,  ///< Whole seconds since 1970.
};

/// The part of this name, in any letter case. Throws if there is none.
Part part_named(std::string_view name);

/// As `part_named`, but only Microsecond to Year.
Part unit_named(std::string_view name);

std::int64_t extract(Part part, Timestamp time);

/// The start of the `unit` that holds `time`.
Timestamp truncate(Part unit, Timestamp time);

/// With the `%` directives of SQLite's strftime. Throws on an unknown one.
std::string format(std::string_view pattern, Timestamp time);

}  // namespace ostraca::calendar
