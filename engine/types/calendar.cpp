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

// In the order of `Field`.
constexpr std::array<std::string_view, 15> kFieldNames = {
    "microsecond", "millisecond", "second", "minute", "hour", "day",     "week", "month",
    "quarter",     "year",        "dow",    "isodow", "doy",  "isoyear", "epoch"};

Field find_field(std::string_view name, Field last) {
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
  return static_cast<Field>(found - names.begin());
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

std::int64_t extract_from_date(Field field, Date date) {
  const chrono::year_month_day parts(date);
  switch (field) {
    case Field::Day:
      return static_cast<unsigned>(parts.day());
    case Field::Week:
      return days_into_year(thursday_of(date)) / 7 + 1;
    case Field::Month:
      return static_cast<unsigned>(parts.month());
    case Field::Quarter:
      return (static_cast<unsigned>(parts.month()) + 2) / 3;
    case Field::DayOfWeek:
      return chrono::weekday(date).c_encoding();
    case Field::IsoDayOfWeek:
      return chrono::weekday(date).iso_encoding();
    case Field::DayOfYear:
      return days_into_year(date) + 1;
    case Field::IsoYear:
      return extract_from_date(Field::Year, thursday_of(date));
    default:
      return static_cast<int>(parts.year());
  }
}

/// A directive that prints one field, padded with zeros.
struct FieldDirective {
  char letter;
  Field field;
  int width;
};

constexpr FieldDirective kFieldDirectives[] = {
    {'Y', Field::Year, 4},         {'m', Field::Month, 2},  {'d', Field::Day, 2},
    {'H', Field::Hour, 2},         {'M', Field::Minute, 2}, {'S', Field::Second, 2},
    {'j', Field::DayOfYear, 3},    {'s', Field::Epoch, 1},  {'w', Field::DayOfWeek, 1},
    {'u', Field::IsoDayOfWeek, 1}, {'V', Field::Week, 2},   {'G', Field::IsoYear, 4},
};

/// Weeks counted from the year's first `start`; the days before it are week 0.
std::int64_t week_number(Date date, chrono::weekday start) {
  return (days_into_year(date) + 7 - (chrono::weekday(date) - start).count()) / 7;
}

std::string expand(std::string_view directive, Timestamp time) {
  const char letter = directive.back();
  for (const FieldDirective& known : kFieldDirectives) {
    if (known.letter == letter) {
      return fmt::format("{:0{}}", extract(known.field, time), known.width);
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
      return fmt::format("{:2}", extract(Field::Day, time));
    case 'f':
      return fmt::format("{:02}.{:03}", extract(Field::Second, time),
                         extract(Field::Millisecond, time) % 1000);
    case 'I':
      return fmt::format("{:02}", (extract(Field::Hour, time) + 11) % 12 + 1);
    case 'p':
      return extract(Field::Hour, time) < 12 ? "AM" : "PM";
    case 'U':
      return fmt::format("{:02}", week_number(temporal::day_of(time), chrono::Sunday));
    case 'W':
      return fmt::format("{:02}", week_number(temporal::day_of(time), chrono::Monday));
    default:
      fail(ErrorCode::Type, "STRFTIME does not know the directive {}", mention(directive));
  }
}

}  // namespace

Field field_named(std::string_view name) {
  return find_field(name, Field::Epoch);
}

Field unit_named(std::string_view name) {
  return find_field(name, Field::Year);
}

std::int64_t extract(Field field, Timestamp time) {
  const Date date = temporal::day_of(time);
  const chrono::microseconds of_day = time - date;
  switch (field) {
    case Field::Microsecond:
      return (of_day % chrono::minutes(1)).count();
    case Field::Millisecond:
      return of_day % chrono::minutes(1) / chrono::milliseconds(1);
    case Field::Second:
      return of_day % chrono::minutes(1) / chrono::seconds(1);
    case Field::Minute:
      return of_day % chrono::hours(1) / chrono::minutes(1);
    case Field::Hour:
      return of_day / chrono::hours(1);
    case Field::Epoch:
      return chrono::floor<chrono::seconds>(time).time_since_epoch().count();
    default:
      return extract_from_date(field, date);
  }
}

Timestamp truncate(Field unit, Timestamp time) {
  switch (unit) {
    case Field::Millisecond:
      return chrono::floor<chrono::milliseconds>(time);
    case Field::Second:
      return chrono::floor<chrono::seconds>(time);
    case Field::Minute:
      return chrono::floor<chrono::minutes>(time);
    case Field::Hour:
      return chrono::floor<chrono::hours>(time);
    case Field::Day:
      return temporal::day_of(time);
    case Field::Week:
      return monday_of(temporal::day_of(time));
    case Field::Month:
      return period_start(temporal::day_of(time), 1);
    case Field::Quarter:
      return period_start(temporal::day_of(time), 3);
    case Field::Year:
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
