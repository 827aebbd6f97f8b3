#include "types/compare.h"

#include <cmath>
#include <limits>
#include <random>

#include "support/catch.h"
#include "support/errors.h"
#include "types/decimal.h"
#include "types/shorthand.h"

namespace ostraca::test {
namespace {

using Limits = std::numeric_limits<std::int64_t>;

ValueView random_number(std::mt19937_64& random) {
  const auto integer = static_cast<std::int64_t>(random()) >> (random() % 64);
  const int scale = static_cast<int>(random() % 39);
  switch (random() % 5) {
    case 0:
      return integer;
    case 1:
      return std::ldexp(static_cast<double>(integer), scale * 4 - 76);
    case 2:
      return static_cast<double>(integer) / 100;
    case 3:
      return Decimal{integer, scale % 4};
    default:
      return Decimal{Int128{integer} * static_cast<std::int64_t>(random()), scale};
  }
}

ValueView greatest(const DataType& type, int sign) {
  if (type.kind == Type::BigInt) {
    return sign > 0 ? Limits::max() : Limits::min();
  }
  return Decimal{sign * (decimal::power_of_ten(type.precision) - 1), type.scale};
}

ValueView successor(ValueView value) {
  if (value.type() == Type::Double) {
    return std::nextafter(value.real(), std::numeric_limits<double>::infinity());
  }
  const Decimal exact = decimal::from_number(value);
  return Decimal{exact.units + 1, exact.scale};
}

bool fit_agrees(ValueView value, const DataType& type) {
  const Fit found = fit(value, type);
  if (found.kind == Fit::Kind::BelowAll) {
    return compare(value, greatest(type, -1)) < 0;
  }
  if (found.kind == Fit::Kind::AboveAll) {
    return compare(value, greatest(type, 1)) > 0;
  }
  if (converted(found.value, type).to_string() != found.value.to_string()) {
    return false;
  }
  if (found.kind == Fit::Kind::Exact) {
    return compare(found.value, value) == 0;
  }
  return compare(found.value, value) < 0 && compare(value, successor(found.value)) < 0;
}

TEST_CASE("numbers of different types compare exactly") {
  CHECK(compare(9007199254740993, 9007199254740992.0) > 0);
  CHECK(compare(Limits::max(), 0x1p63) < 0);
  CHECK(compare(-2.5, -2) < 0);
  CHECK(compare(dec("0.1"), 0.1) == 0);
  CHECK(compare(dec("0.10000000000000000001"), 0.1) > 0);
  CHECK(compare(dec(std::string(38, '9')), dec("0.5")) > 0);
  CHECK(compare(-0.0, 0.0) == 0);
}

TEST_CASE("NULL sorts first and text sorts by bytes") {
  CHECK(compare(nullptr, Limits::min()) < 0);
  CHECK(compare(nullptr, nullptr) == 0);
  CHECK(compare("z", "é") < 0);
  CHECK(compare("Z", "a") < 0);
}

TEST_CASE("fit places a value among those of another type") {
  CHECK(fit(dec("-2.5"), kBigInt).kind == Fit::Kind::JustAbove);
  CHECK(fit(dec("-2.5"), kBigInt).value.to_string() == "-3");
  CHECK(fit(3, kMoney).value.to_string() == "3.00");
  CHECK(fit(1e30, kBigInt).kind == Fit::Kind::AboveAll);
  CHECK(fit(-1e-300, kMoney).value.to_string() == "-0.01");
  CHECK(fit(timestamp("1969-12-31 10:00"), kDate).value.to_string() == "1969-12-31");
  CHECK(fit(date("2026-01-01"), kTimestamp).value.to_string() == "2026-01-01 00:00:00");
}

TEST_CASE("fit agrees with compare for random numbers") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 5000; ++i) {
    const ValueView value = random_number(random);
    for (const DataType& type :
         {kBigInt, kDouble, kMoney, decimal::widest_type(0), decimal::widest_type(38)}) {
      if (!fit_agrees(value, type)) {
        FAIL(value << " in " << type.to_string());
      }
    }
  }
}

}  // namespace
}  // namespace ostraca::test
