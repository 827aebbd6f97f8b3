#include "types/calendar.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "types/fail.h"
#include "types/temporal.h"
#include "types/utf8.h"
#include "types/value_errors.h"

namespace ostraca::calendar {
namespace {

namespace chrono = std::chrono;

// In the order of `Part`.
constexpr std::array<std::string_view, 15> kFieldNames = {
    "microsecond", "millisecond", "second", "minute", "hour", "day",     "week", "month",
    "quarter",     "year",        "dow",    "isodow", "doy",  "isoyear", "epoch"};

Part find_part(std::string_view name, Part last) {
  const auto names = std::span(kFieldNames).first(static_cast<std::size_t>(last) + 1);
  auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    std::string singular = utf8::to_lower(name);
    if (singular.ends_with('s')) {
      singular.pop_back();
    }
    found = std::find(names.begin(), names.end(), singular);
  }
  if (found == names.end()) {
    std::string known;
    for (const std::string_view candidate : names) {
      known += known.empty() ? "" : ", ";
      known += candidate;
    }
    fail(ErrorCode::Type, "unknown unit {}; use one of {}", mention(name), known);
  }
  return static_cast<Part>(found - names.begin());
}

Date monday_of(Date date) {
  return date - (chrono::weekday(date) - chrono::Monday);
}

/// A week belongs to the year that holds its Thursday.
Date thursday_of(Date date) {
  return monday_of(date) + chrono::days(3);
}

/// The first day of the run of `months` months, counted from January, that holds `date`.
Date period_start(Date date, unsigned months) {
  const chrono::year_month_day parts(date);
  const unsigned month = (static_cast<unsigned>(parts.month()) - 1) / months * months + 1;
  return Date(parts.year() / chrono::month(month) / 1);
}

std::int64_t days_into_year(Date date) {
  return (date - period_start(date, 12)).count();
}

std::int64_t extract_from_date(Part part, Date date) {
  const chrono::year_month_day parts(date);
  switch (part) {
    case Part::Day:
      return static_cast<unsigned>(parts.day());
    case Part::Week:
      return days_into_year(thursday_of(date)) / 7 + 1;
    case Part::Month:
      return static_cast<unsigned>(parts.month());
    case Part::Quarter:
      return (static_cast<unsigned>(parts.month()) + 2) / 3;
    case Part::DayOfWeek:
      return chrono::weekday(date).c_encoding();
    case Part::IsoDayOfWeek:
      return chrono::weekday(date).iso_encoding();
    case Part::DayOfYear:
      return days_into_year(date) + 1;
    case Part::IsoYear:
      return extract_from_date(Part::Year, thursday_of(date));
    default:
      return static_cast<int>(parts.year());
  }
}

/// A directive that prints one part, padded with zeros.
struct FieldDirective {
  char letter;
  Part part;
  int width;
};

constexpr FieldDirective kFieldDirectives[] = {
    {'Y', Part::Year, 4},         {'m', Part::Month, 2},  {'d', Part::Day, 2},
    {'H', Part::Hour, 2},         {'M', Part::Minute, 2}, {'S', Part::Second, 2},
    {'j', Part::DayOfYear, 3},    {'s', Part::Epoch, 1},  {'w', Part::DayOfWeek, 1},
    {'u', Part::IsoDayOfWeek, 1}, {'V', Part::Week, 2},   {'G', Part::IsoYear, 4},
};

/// Weeks counted from the year's first `start`; the days before it are week 0.
std::int64_t week_number(Date date, chrono::weekday start) {
  return (days_into_year(date) + 7 - (chrono::weekday(date) - start).count()) / 7;
}

std::string expand(std::string_view directive, Timestamp time) {
  const char letter = directive.back();
  for (const FieldDirective& known : kFieldDirectives) {
    if (known.letter == letter) {
      return fmt::format("{:0{}}", extract(known.part, time), known.width);
    }
  }
  switch (directive.size() == 2 ? letter : '\0') {
    case '%':
      return "%";
    case 'F':
      return format("%Y-%m-%d", time);
    case 'T':
      return format("%H:%M:%S", time);
    case 'R':
      return format("%H:%M", time);
    case 'e':
      return fmt::format("{:2}", extract(Part::Day, time));
    case 'f':
      return fmt::format("{:02}.{:03}", extract(Part::Second, time),
                         extract(Part::Millisecond, time) % 1000);
    case 'I':
      return fmt::format("{:02}", (extract(Part::Hour, time) + 11) % 12 + 1);
    case 'p':
      return extract(Part::Hour, time) < 12 ? "AM" : "PM";
    case 'U':
      return fmt::format("{:02}", week_number(temporal::day_of(time), chrono::Sunday));
    case 'W':
      return fmt::format("{:02}", week_number(temporal::day_of(time), chrono::Monday));
    default:
      fail(ErrorCode::Type, "STRFTIME does not know the directive {}", mention(directive));
  }
}

}  // namespace

Part part_named(std::string_view name) {
  return find_part(name, Part::Epoch);
}

Part unit_named(std::string_view name) {
  return find_part(name, Part::Year);
}

std::int64_t extract(Part part, Timestamp time) {
  const Date date = temporal::day_of(time);
  const chrono::microseconds of_day = time - date;
  switch (part) {
    case Part::Microsecond:
      return (of_day % chrono::minutes(1)).count();
    case Part::Millisecond:
      return of_day % chrono::minutes(1) / chrono::milliseconds(1);
    case Part::Second:
      return of_day % chrono::minutes(1) / chrono::seconds(1);
    case Part::Minute:
      return of_day % chrono::hours(1) / chrono::minutes(1);
    case Part::Hour:
      return of_day / chrono::hours(1);
    case Part::Epoch:
      return chrono::floor<chrono::seconds>(time).time_since_epoch().count();
    default:
      return extract_from_date(part, date);
  }
}

Timestamp truncate(Part unit, Timestamp time) {
  switch (unit) {
    case Part::Millisecond:
      return chrono::floor<chrono::milliseconds>(time);
    case Part::Second:
      return chrono::floor<chrono::seconds>(time);
    case Part::Minute:
      return chrono::floor<chrono::minutes>(time);
    case Part::Hour:
      return chrono::floor<chrono::hours>(time);
    case Part::Day:
      return temporal::day_of(time);
    case Part::Week:
      return monday_of(temporal::day_of(time));
    case Part::Month:
      return period_start(temporal::day_of(time), 1);
    case Part::Quarter:
      return period_start(temporal::day_of(time), 3);
    case Part::Year:
      return period_start(temporal::day_of(time), 12);
    default:
      return time;
  }
}

std::string format(std::string_view pattern, Timestamp time) {
  std::string text;
  for (std::size_t at = pattern.find('%'); at != std::string_view::npos; at = pattern.find('%')) {
    text += pattern.substr(0, at);
    pattern.remove_prefix(at);
    const std::string_view directive = pattern.substr(0, utf8::offset_of(pattern, 2));
    text += expand(directive, time);
    pattern.remove_prefix(directive.size());
    check_text_size(text.size());
  }
  text += pattern;
  check_text_size(text.size());
  return text;
}

}  // namespace ostraca::calendar
