#include <cmath>
#include <limits>

#include "support/catch.h"
#include "support/errors.h"
#include "types/shorthand.h"

namespace ostraca::test {
namespace {

std::string printed(ValueView value, const DataType& type) {
  return converted(value, type).to_string();
}

std::string casted(ValueView value, const DataType& type) {
  Arena arena;
  return cast(value, type, arena).to_string();
}

TEST_CASE("a DOUBLE prints in the shortest form that reads back") {
  CHECK(Value(5.0).to_string() == "5.0");
  CHECK(Value(100000.0).to_string() == "100000.0");
  CHECK(Value(0.1 + 0.2).to_string() == "0.30000000000000004");
  CHECK(Value(1e20).to_string() == "1e+20");
  CHECK(Value(-2.5e-7).to_string() == "-2.5e-07");
}

TEST_CASE("a DECIMAL keeps its scale") {
  const std::string smallest = "-0." + std::string(37, '0') + "1";
  for (const std::string& text : {std::string("59.90"), std::string("-0.05"), std::string("0"),
                                  std::string(38, '9'), smallest}) {
    CHECK(dec(text).to_string() == text);
  }
  CHECK(dec("2.5") == dec("2.500"));
  check_error(ErrorCode::Overflow, "DECIMAL", [] { dec(std::string(39, '9')); });
}

TEST_CASE("a value reads as a C++ type only when nothing is lost") {
  CHECK(dec("3.00").as<int>() == 3);
  CHECK(dec("0.1").as<double>() == 0.1);
  CHECK(dec("1.50").as<std::string>() == "1.50");
  CHECK(!Value().as<std::optional<int>>());
  check_error(ErrorCode::Type, "2.5", [] { Value(2.5).as<int>(); });
  check_error(ErrorCode::Type, "NULL", [] { Value().as<std::string>(); });
  check_error(ErrorCode::Type, "'7'", [] { Value("7").as<int>(); });
  check_error(ErrorCode::Overflow, "300", [] { Value(300).as<std::uint8_t>(); });
}

TEST_CASE("excess decimal digits round half away from zero") {
  CHECK(printed("2.675", kMoney) == "2.68");
  CHECK(printed(2.675, kMoney) == "2.68");
  CHECK(printed(dec("-0.005"), kMoney) == "-0.01");
  CHECK(printed("0.004" + std::string(60, '9'), kMoney) == "0.00");
  CHECK(printed(1e-300, kMoney) == "0.00");
  CHECK(printed(7, kMoney) == "7.00");
  check_error(ErrorCode::Overflow, "DECIMAL(12,2)", [] { converted("9999999999.995", kMoney); });
  check_error(ErrorCode::Overflow, "1e+300", [] { converted(1e300, kMoney); });
}

TEST_CASE("text converts to a number with spaces, a sign and an exponent") {
  CHECK(printed(" +42 ", kBigInt) == "42");
  CHECK(printed("1.5e3", kBigInt) == "1500");
  CHECK(printed("0e99999999999", kBigInt) == "0");
  CHECK(printed("-9223372036854775808", kBigInt) == "-9223372036854775808");
  CHECK(printed(".5", kDouble) == "0.5");
  CHECK(printed("-1e-999", kDouble) == "0.0");
  CHECK(printed("5e-324", kDouble) == "5e-324");
  for (const char* text : {"", ".", "1e", "1 2", "0x10", "nan", "inf", "--1"}) {
    check_error(ErrorCode::Type, "DOUBLE", [&] { converted(text, kDouble); });
  }
  check_error(ErrorCode::Overflow, "BIGINT", [] { converted("9223372036854775808", kBigInt); });
  check_error(ErrorCode::Overflow, "BIGINT", [] { converted(0x1p63, kBigInt); });
  check_error(ErrorCode::Overflow, "'1e999'", [] { converted("1e999", kDouble); });
}

TEST_CASE("text converts to a TIMESTAMP from the ISO forms") {
  CHECK(printed("2026-01-31", kTimestamp) == "2026-01-31 00:00:00");
  CHECK(printed("2026-01-31T23:59", kTimestamp) == "2026-01-31 23:59:00");
  CHECK(printed("1969-12-31 23:59:59.120Z", kTimestamp) == "1969-12-31 23:59:59.12");
  CHECK(printed("2026-01-01 01:00:00+05:30", kTimestamp) == "2025-12-31 19:30:00");
  CHECK(printed("2026-01-01 01:00-03", kTimestamp) == "2026-01-01 04:00:00");
  CHECK(printed("9999-12-31 23:59:59.9999999", kTimestamp) == "9999-12-31 23:59:59.999999");
  CHECK(printed("0001-01-01", kDate) == "0001-01-01");
  for (const char* text : {"2026-02-29", "2026-13-01", "2026-01-01 24:00", "2026-01-01 10:00x"}) {
    check_error(ErrorCode::Type, text, [&] { timestamp(text); });
  }
  check_error(ErrorCode::Overflow, "TIMESTAMP", [] { timestamp("0001-01-01 00:00+01"); });
}

TEST_CASE("booleans convert from their words and from 0 and 1") {
  CHECK(printed("TRUE", kBoolean) == "true");
  CHECK(printed("f", kBoolean) == "false");
  CHECK(printed(1, kBoolean) == "true");
  check_error(ErrorCode::Type, "BIGINT 2", [] { converted(2, kBoolean); });
}

TEST_CASE("CAST drops what a conversion refuses to lose") {
  check_error(ErrorCode::Type, "2.5", [] { converted(dec("2.5"), kBigInt); });
  check_error(ErrorCode::Type, "TEXT", [] { converted(5, kText); });
  check_error(ErrorCode::Type, "time of day", [] { date("2026-01-01 10:00"); });
  CHECK(casted(dec("-2.9"), kBigInt) == "-2");
  CHECK(casted(2.9, kBigInt) == "2");
  CHECK(casted(true, kBigInt) == "1");
  CHECK(casted(dec("5.10"), kText) == "5.10");
  CHECK(casted(timestamp("1969-12-31 10:00"), kDate) == "1969-12-31");
}

TEST_CASE("VARCHAR counts characters, and its error shortens the value") {
  const DataType type = {.kind = Type::Text, .max_chars = 3};
  CHECK(printed("日本語", type) == "日本語");
  check_error(ErrorCode::Type, "xx...' is too long for VARCHAR(3)",
              [&] { converted(std::string(1000, 'x'), type); });
}

TEST_CASE("conversion removes the sign of zero") {
  CHECK(!std::signbit(converted(-0.0, kDouble).as<double>()));
}

TEST_CASE("input that SQL cannot hold is refused") {
  check_error(ErrorCode::Overflow, "finite",
              [] { check_input(std::numeric_limits<double>::quiet_NaN()); });
  check_error(ErrorCode::Overflow, "scale", [] { check_input(Decimal{1, -1}); });
  check_error(ErrorCode::Overflow, "years", [] { check_input({Type::Date, 2'932'897}); });
  for (const char* text : {"\xff", "a\x80", "\xc0\x80", "\xed\xa0\x80", "\xe6\x97"}) {
    check_error(ErrorCode::Type, "UTF-8", [&] { check_input(text); });
  }
}

}  // namespace
}  // namespace ostraca::test
