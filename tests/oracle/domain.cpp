#include "oracle/domain.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <vector>

namespace ostraca::oracle {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;

// A few steps from here cross a month, a year and the epoch.
constexpr Date kFirstDate = 1969y / 12 / 28;
constexpr std::size_t kPaddingBytes = 180;

/// A different word for each ordinal, from the empty one up, so many are prefixes of others.
std::string spell(std::int64_t ordinal, std::initializer_list<std::string_view> letters,
                  bool padded) {
  std::string word;
  for (; ordinal > 0; ordinal = (ordinal - 1) / std::ssize(letters)) {
    word += letters.begin()[(ordinal - 1) % std::ssize(letters)];
  }
  return padded ? word + std::string(kPaddingBytes, 'x') : word;
}

Decimal quarters(Int128 count, int scale) {
  return {count * 25 * std::llround(std::pow(10, scale - 2)), scale};
}

Value ordinary_value(const Domain& domain, std::int64_t ordinal) {
  const std::int64_t number = ordinal - domain.size / 4;
  switch (domain.type) {
    case Type::Boolean:
      return ordinal % 2 == 0;
    case Type::BigInt:
      return number;
    case Type::Double:
      return static_cast<double>(number) / 8;
    case Type::Decimal:
      return quarters(number, domain.scale);
    case Type::Text:
      return spell(ordinal, {"a", "B", "é", "b", "'", " ", "%", "_"}, domain.padded);
    case Type::Blob:
      return ValueView(Type::Blob,
                       spell(ordinal, {"\0"sv, "\xff", "\x01", "\xfe", "a"}, domain.padded));
    case Type::Date:
      return kFirstDate + std::chrono::days(ordinal);
    default:
      return kFirstDate + ordinal * 8h + (ordinal % 5 == 4 ? -1us : 0us);
  }
}

std::vector<Value> extreme_values(const Domain& domain) {
  using Limits = std::numeric_limits<std::int64_t>;
  constexpr Date kFirstDay = 1y / 1 / 1;
  constexpr Date kLastDay = 9999y / 12 / 31;
  switch (domain.type) {
    case Type::BigInt:
      return {Limits::min(), Limits::max(), Limits::max() - 1, -256, 255, 65536, 1LL << 53};
    case Type::Double:
      return {-1e300, 1e300, 1e-300, -1e-300, -0.0, 0x1p63};
    case Type::Decimal:
      return {quarters(Int128{1} << 100, domain.scale), quarters(-(Int128{1} << 70), domain.scale)};
    case Type::Date:
      return {kFirstDay, kLastDay};
    case Type::Timestamp:
      return {Timestamp(kFirstDay), kLastDay + 24h - 1us};
    default:
      return {ordinary_value(domain, 0)};
  }
}

bool is_number(Type type) {
  return type == Type::BigInt || type == Type::Double || type == Type::Decimal;
}

}  // namespace

Domain Domain::random(Random& random, Type type, std::int64_t size) {
  return {.type = type,
          .size = type == Type::Boolean ? 2 : size,
          .scale = type == Type::Decimal ? random.one_of({2, 4}) : 0,
          .extreme = random.percent(15),
          .padded = random.percent(20)};
}

bool Domain::is_number() const {
  return oracle::is_number(type);
}

std::string Domain::declared_type() const {
  if (type == Type::Decimal) {
    return fmt::format("DECIMAL({},{})", extreme ? 38 : 14, scale);
  }
  return std::string(type_name(type));
}

std::string Domain::sqlite_type() const {
  switch (type) {
    case Type::Boolean:
    case Type::BigInt:
      return "INT";
    case Type::Double:
    case Type::Decimal:
      return "REAL";
    case Type::Blob:
      return "BLOB";
    default:
      return "TEXT";
  }
}

Value Domain::draw(Random& random) const {
  if (extreme && random.percent(8)) {
    const std::vector<Value> extremes = extreme_values(*this);
    return random.pick(extremes);
  }
  const std::int64_t bound = random.percent(25) ? 1 + size / 8 : size;
  return ordinary_value(*this, random.below(bound));
}

bool is_exact(ValueView value) {
  if (value.type() != Type::Double && value.type() != Type::Decimal) {
    return true;
  }
  return std::fmod(value.as<double>(), 1.0 / 64) == 0;
}

Value as_other_number(const Value& value, Random& random) {
  if (!is_number(value.type())) {
    return value;
  }
  if (std::abs(value.as<double>()) > 1e9 || !is_exact(value) || random.percent(5)) {
    return random.one_of({-1e30, 1e30, 0x1p63, -0x1p63});
  }
  const double number = value.as<double>() + random.one_of({0.0, 0.0, 0.0, 0.5, -1.0 / 32});
  switch (random.below(3)) {
    case 0:
      return number;
    case 1:
      return std::llround(number);
    default:
      return Decimal{std::llround(number * 1e6), 6};
  }
}

}  // namespace ostraca::oracle
