#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ostraca/value.h"

namespace ostraca::temporal {

inline constexpr std::int64_t kMicrosPerDay = std::int64_t{86'400} * 1'000'000;

// 0001-01-01 and 9999-12-31, in days since 1970.
inline constexpr std::int64_t kFirstDay = -719'162;
inline constexpr std::int64_t kLastDay = 2'932'896;

inline bool is_temporal(Type type) {
  return type == Type::Date || type == Type::Timestamp;
}

/// Whether a DATE or a TIMESTAMP lies in the years 1 to 9999.
bool in_range(ValueView value);

/// A TIMESTAMP, or the midnight that starts a DATE.
inline Timestamp to_timestamp(ValueView value) {
  const std::int64_t unit = value.type() == Type::Date ? kMicrosPerDay : 1;
  return Timestamp(std::chrono::microseconds(value.integer() * unit));
}

inline Date day_of(Timestamp time) {
  return std::chrono::floor<std::chrono::days>(time);
}

/// Reads `YYYY-MM-DD[( |T)hh:mm[:ss[.fraction]][Z|(+|-)hh[[:]mm]]]`, dropping the digits past a
/// microsecond. The result may be outside the valid years.
std::optional<Timestamp> parse(std::string_view text);

std::string format_date(Date date);

/// With a fraction only when there is one.
std::string format_timestamp(Timestamp time);

}  // namespace ostraca::temporal
