#include <limits>

#include "support/catch.h"
#include "support/errors.h"
#include "types/shorthand.h"

namespace ostraca::test {
namespace {

TEST_CASE("ROUND goes half away from zero in every number type") {
  CHECK(call("round", {dec("-2.5")}) == "-3");
  CHECK(call("round", {dec("2.675"), 2}) == "2.68");
  CHECK(call("round", {2.675, 2}) == "2.68");
  CHECK(call("round", {-0.4}) == "0.0");
  CHECK(call("round", {1250, -2}) == "1300");
  CHECK(call("round", {dec("1.5"), std::numeric_limits<std::int64_t>::min()}) == "0");
  check_error(ErrorCode::Overflow, "ROUND", [] {
    call("round", {std::numeric_limits<std::int64_t>::max(), -1});
  });
}

TEST_CASE("number functions keep exact types exact") {
  CHECK(call("abs", {dec("-1.50")}) == "1.50");
  CHECK(call("sign", {-0.5}) == "-1");
  CHECK(call("floor", {dec("-1.5")}) == "-2");
  CHECK(call("ceiling", {1e-300}) == "1.0");
  CHECK(call("mod", {7, 4}) == "3");
  CHECK(call("pow", {2, 10}) == "1024.0");
  CHECK(call("sqrt", {-1}) == "NULL");
}

TEST_CASE("text functions count characters rather than bytes") {
  CHECK(call("length", {"héllo"}) == "5");
  CHECK(call("octet_length", {"héllo"}) == "6");
  CHECK(call("upper", {"héllo"}) == "HÉLLO");
  CHECK(call("lower", {"ÉA"}) == "éa");
  CHECK(call("instr", {"héllo", "l"}) == "3");
  CHECK(call("trim", {"éèaé", "é"}) == "èa");
  CHECK(call("rtrim", {" a  "}) == " a");
  CHECK(call("replace", {"banana", "an", "é"}) == "bééa");
  CHECK(call("hex", {"é"}) == "C3A9");
}

TEST_CASE("SUBSTR treats zero and negative arguments as SQLite does") {
  CHECK(call("substr", {"héllo", 2, 3}) == "éll");
  CHECK(call("substr", {"hello", 0, 2}) == "h");
  CHECK(call("substr", {"hello", -2}) == "lo");
  CHECK(call("substr", {"hello", -7, 3}) == "h");
  CHECK(call("substr", {"hello", 4, -2}) == "el");
  CHECK(call("substr", {"hello", 9}).empty());
}

TEST_CASE("computed text has a limit") {
  const std::string text(10'000, 'a');
  check_error(ErrorCode::Limit, "limit", [&] { call("replace", {text, "a", text}); });
}

TEST_CASE("only the functions about NULL look past one") {
  CHECK(call("length", {nullptr}) == "NULL");
  CHECK(call("greatest", {1, nullptr}) == "NULL");
  CHECK(call("concat", {"a", nullptr, 1, "b", "c"}) == "a1bc");
  CHECK(call("nullif", {1, 1.0}) == "NULL");
  CHECK(call("nullif", {1, nullptr}) == "1");
  CHECK(call("typeof", {nullptr}) == "NULL");
  CHECK(call("ifnull", {nullptr, 2}) == "2");
  CHECK(call("iif", {nullptr, "a", "b"}) == "b");
}

TEST_CASE("LEAST and GREATEST give the common type") {
  CHECK(call("min", {3, dec("4.5")}) == "3.0");
  CHECK(call("max", {"a", "b"}) == "b");
}

TEST_CASE("DATE_TRUNC rounds down, before 1970 too") {
  const Value time = timestamp("1969-11-13 10:20:30.456789");
  CHECK(call("date_trunc", {"millisecond", time}) == "1969-11-13 10:20:30.456");
  CHECK(call("date_trunc", {"HOUR", time}) == "1969-11-13 10:00:00");
  CHECK(call("date_trunc", {"week", time}) == "1969-11-10 00:00:00");
  CHECK(call("date_trunc", {"quarter", time}) == "1969-10-01 00:00:00");
  CHECK(call("date_trunc", {"month", date("2026-02-28")}) == "2026-02-01");
  CHECK(call("date", {time}) == "1969-11-13");
}

TEST_CASE("the parts of a time are extracted and formatted") {
  const Value time = timestamp("2027-01-01 15:04:05.25");
  CHECK(call("year", {time}) == "2027");
  CHECK(call("second", {time}) == "5");
  CHECK(call("date_part", {"week", time}) == "53");
  CHECK(call("date_part", {"epoch", "1969-12-31 23:59:59.5"}) == "-1");
  CHECK(call("strftime", {"%F %T|%f|%j %w %W|%I%p 100%%", time}) ==
        "2027-01-01 15:04:05|05.250|001 5 00|03PM 100%");
  check_error(ErrorCode::Type, "'%q'", [&] { call("strftime", {"%q", time}); });
}

TEST_CASE("a wrong call says what is wrong") {
  check_error(ErrorCode::Schema, "frobnicate", [] { call("frobnicate", {}); });
  check_error(ErrorCode::Type, "ROUND takes 1 or 2 arguments", [] { call("round", {}); });
  check_error(ErrorCode::Type, "argument 1 of LOWER must be TEXT", [] { call("lower", {1}); });
  check_error(ErrorCode::Type, "'fortnight'", [] {
    make_call("date_trunc", {make_constant("fortnight"), make_column(0, kDate)});
  });
}

TEST_CASE("the function numbers that catalogs store never change") {
  const auto names_from = [](std::uint32_t first, std::uint32_t count) {
    std::string names;
    for (std::uint32_t number = first; number < first + count; ++number) {
      names += describe({.op = Op::Function, .index = number}, {});
    }
    return names;
  };
  CHECK(names_from(0, 4) == "NULLIF()LEAST()GREATEST()TYPEOF()");
  CHECK(names_from(100, 7) == "ABS()SIGN()ROUND()FLOOR()CEIL()POWER()SQRT()");
  CHECK(names_from(200, 12) ==
        "LENGTH()OCTET_LENGTH()LOWER()UPPER()TRIM()LTRIM()RTRIM()SUBSTR()REPLACE()INSTR()"
        "CONCAT()HEX()");
  CHECK(names_from(300, 11) ==
        "DATE()DATETIME()DATE_TRUNC()DATE_PART()YEAR()MONTH()DAY()HOUR()MINUTE()SECOND()"
        "STRFTIME()");
  check_error(ErrorCode::Damaged, "99", [&] { names_from(99, 1); });
}

}  // namespace
}  // namespace ostraca::test
