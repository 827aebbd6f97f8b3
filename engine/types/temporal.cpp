#include "types/temporal.h"

#include <fmt/core.h>

#include "types/text_scanner.h"

namespace ostraca::temporal {
namespace {

namespace chrono = std::chrono;

/// Exactly `width` digits that make a number of at most `most`.
std::optional<int> read_field(TextScanner& scanner, std::size_t width, int most) {
  const std::string_view digits = scanner.digits(width);
  int number = 0;
  for (const char digit : digits) {
    number = number * 10 + (digit - '0');
  }
  return digits.size() == width && number <= most ? std::optional(number) : std::nullopt;
}

std::optional<int> read_field_after(char separator, TextScanner& scanner, int most) {
  return scanner.accept(separator) ? read_field(scanner, 2, most) : std::nullopt;
}

std::optional<Date> read_date(TextScanner& scanner) {
  const std::optional<int> year = read_field(scanner, 4, 9999);
  const std::optional<int> month = read_field_after('-', scanner, 12);
  const std::optional<int> day = read_field_after('-', scanner, 31);
  if (!year || !month || !day) {
    return std::nullopt;
  }
  const chrono::year_month_day date = chrono::year(*year) / *month / *day;
  return date.ok() ? std::optional(Date(date)) : std::nullopt;
}

std::optional<chrono::microseconds> read_seconds(TextScanner& scanner) {
  const std::optional<int> seconds = read_field(scanner, 2, 59);
  const std::string_view fraction = scanner.accept('.') ? scanner.digits() : "0";
  if (!seconds || fraction.empty()) {
    return std::nullopt;
  }
  std::int64_t micros = *seconds;
  for (std::size_t i = 0; i < 6; ++i) {
    micros = micros * 10 + (i < fraction.size() ? fraction[i] - '0' : 0);
  }
  return chrono::microseconds(micros);
}

std::optional<chrono::microseconds> read_time_of_day(TextScanner& scanner) {
  const std::optional<int> hours = read_field(scanner, 2, 23);
  const std::optional<int> minutes = read_field_after(':', scanner, 59);
  const std::optional<chrono::microseconds> seconds =
      scanner.accept(':') ? read_seconds(scanner) : chrono::microseconds(0);
  if (!hours || !minutes || !seconds) {
    return std::nullopt;
  }
  return chrono::hours(*hours) + chrono::minutes(*minutes) + *seconds;
}

std::optional<chrono::minutes> read_offset(TextScanner& scanner) {
  scanner.accept(' ');
  if (scanner.at_end() || scanner.accept('Z') || scanner.accept('z')) {
    return chrono::minutes(0);
  }
  const int sign = scanner.sign();
  const std::optional<int> hours = read_field(scanner, 2, 23);
  const bool has_minutes = scanner.accept(':') || !scanner.at_end();
  const std::optional<int> minutes = has_minutes ? read_field(scanner, 2, 59) : 0;
  if (sign == 0 || !hours || !minutes) {
    return std::nullopt;
  }
  return chrono::minutes(sign * (*hours * 60 + *minutes));
}

}  // namespace

bool in_range(ValueView value) {
  const std::int64_t per_day = value.type() == Type::Date ? 1 : kMicrosPerDay;
  return value.integer() >= kFirstDay * per_day && value.integer() < (kLastDay + 1) * per_day;
}

std::optional<Timestamp> parse(std::string_view text) {
  TextScanner scanner(text);
  const std::optional<Date> date = read_date(scanner);
  if (!date) {
    return std::nullopt;
  }
  if (scanner.at_end()) {
    return *date;
  }
  if (!scanner.accept(' ') && !scanner.accept('T') && !scanner.accept('t')) {
    return std::nullopt;
  }
  const std::optional<chrono::microseconds> time = read_time_of_day(scanner);
  const std::optional<chrono::minutes> offset = read_offset(scanner);
  if (!time || !offset || !scanner.at_end()) {
    return std::nullopt;
  }
  return *date + *time - *offset;
}

std::string format_date(Date date) {
  const chrono::year_month_day parts(date);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(parts.year()),
                     static_cast<unsigned>(parts.month()), static_cast<unsigned>(parts.day()));
}

std::string format_timestamp(Timestamp time) {
  const Date date = day_of(time);
  const chrono::hh_mm_ss clock(time - date);
  std::string text = fmt::format("{} {:02}:{:02}:{:02}", format_date(date), clock.hours().count(),
                                 clock.minutes().count(), clock.seconds().count());
  if (clock.subseconds().count() != 0) {
    text += fmt::format(".{:06}", clock.subseconds().count());
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

}  // namespace ostraca::temporal
