#include <limits>

#include "support/catch.h"
#include "support/errors.h"
#include "types/shorthand.h"

namespace ostraca::test {
namespace {

using Limits = std::numeric_limits<std::int64_t>;

Expr column(const DataType& type) {
  return make_column(0, type);
}

Expr with_column(Op op, const DataType& type, const std::vector<Value>& others) {
  std::vector<Expr> args = constants(others);
  args.insert(args.begin(), column(type));
  return make_operation(op, std::move(args));
}

Expr with_text_parameter(Op op, const DataType& type) {
  return make_operation(op, column(type), make_parameter(0, kText));
}

TEST_CASE("integer division truncates and the remainder takes the dividend's sign") {
  CHECK(compute(Op::Divide, {-7, 2}) == "-3");
  CHECK(compute(Op::Modulo, {-7, 2}) == "-1");
  CHECK(compute(Op::Modulo, {dec("-7.5"), 2}) == "-1.5");
  CHECK(compute(Op::Modulo, {7.5, -2}) == "1.5");
  CHECK(compute(Op::Modulo, {Limits::min(), -1}) == "0");
}

TEST_CASE("division by zero is NULL") {
  CHECK(compute(Op::Divide, {1, 0}) == "NULL");
  CHECK(compute(Op::Divide, {1.5, 0.0}) == "NULL");
  CHECK(compute(Op::Modulo, {1, dec("0.00")}) == "NULL");
}

TEST_CASE("overflow is an error") {
  check_error(ErrorCode::Overflow, "BIGINT", [] { compute(Op::Add, {Limits::max(), 1}); });
  check_error(ErrorCode::Overflow, "BIGINT", [] { compute(Op::Divide, {Limits::min(), -1}); });
  check_error(ErrorCode::Overflow, "BIGINT", [] { compute(Op::Negate, {Limits::min()}); });
  check_error(ErrorCode::Overflow, "DOUBLE", [] { compute(Op::Multiply, {1e308, 10}); });
  check_error(ErrorCode::Overflow, "DATE", [] { compute(Op::Add, {date("9999-12-31"), 1}); });
  const Value most = dec(std::string(38, '9'));
  check_error(ErrorCode::Overflow, "DECIMAL", [&] { compute(Op::Add, {most, most}); });
}

TEST_CASE("decimal arithmetic is exact and gives each operator its scale") {
  CHECK(compute(Op::Add, {dec("0.1"), dec("0.20")}) == "0.30");
  CHECK(compute(Op::Multiply, {dec("1.10"), dec("-2.5")}) == "-2.750");
  CHECK(compute(Op::Divide, {dec("-2.00"), 3}) == "-0.66666667");
  CHECK(compute(Op::Divide, {1, dec("-0.3")}) == "-3.333333");
  CHECK(compute(Op::Add, {dec("0.5"), 0.25}) == "0.75");
}

TEST_CASE("a decimal result that fits never overflows on the way") {
  const Value large = dec("1" + std::string(37, '0'));
  const Value half = dec("0.5" + std::string(37, '0'));
  CHECK(compute(Op::Subtract, {dec(std::string(37, '9') + ".9"), large}) == "-0.1");
  CHECK(compute(Op::Divide, {large, large}) == "1.000000");
  CHECK(compute(Op::Modulo, {large, dec("0.03")}) == "0.01");
  CHECK(compute(Op::Multiply, {half, half}) == "0.25" + std::string(36, '0'));
}

TEST_CASE("dates move by days and subtract to days") {
  CHECK(compute(Op::Add, {1, date("2024-02-28")}) == "2024-02-29");
  CHECK(compute(Op::Subtract, {date("2026-03-01"), 1}) == "2026-02-28");
  CHECK(compute(Op::Subtract, {date("2026-03-01"), "2026-01-01"}) == "59");
  check_error(ErrorCode::Type, "DATE * BIGINT", [] { with_column(Op::Multiply, kDate, {2}); });
}

TEST_CASE("logic has three values") {
  CHECK(run(with_column(Op::And, kBoolean, {nullptr}), false) == "false");
  CHECK(run(with_column(Op::And, kBoolean, {nullptr}), true) == "NULL");
  CHECK(run(with_column(Op::Or, kBoolean, {nullptr}), true) == "true");
  CHECK(compute(Op::Not, {nullptr}) == "NULL");
  CHECK(compute(Op::Equal, {nullptr, nullptr}) == "NULL");
  CHECK(compute(Op::NotDistinct, {nullptr, nullptr}) == "true");
}

TEST_CASE("a condition holds only when it is true") {
  const Expr either = make_operation(Op::Or, with_column(Op::Less, kBigInt, {0}),
                                     with_column(Op::NotEqual, kBigInt, {dec("5.0")}));
  const auto holds_for = [&](ValueView value) { return holds(either, {.row = &value}); };
  CHECK(holds_for(4));
  CHECK(!holds_for(5));
  CHECK(!holds_for(nullptr));
  CHECK(run(make_condition(column(kMoney), "WHERE"), dec("0.01")) == "true");
  check_error(ErrorCode::Type, "WHERE", [] { make_condition(column(kText), "WHERE"); });
}

TEST_CASE("a long chain of OR stays flat") {
  Expr chain = make_constant(false);
  for (int i = 0; i < 20000; ++i) {
    chain = make_operation(Op::Or, std::move(chain), with_column(Op::Equal, kBigInt, {i}));
  }
  CHECK(chain.args.size() == 20000);
  CHECK(run(chain, 19999) == "true");
}

TEST_CASE("IN finds constants of any number type, and is NULL where a NULL might match") {
  const Expr in = with_column(Op::In, kBigInt, {7, dec("4.5"), 1.0, "3", 7});
  CHECK(describe(in, std::vector<std::string>{"id"}) == "id IN (1, 3, 7)");
  CHECK(run(in, 3) == "true");
  CHECK(run(in, 4) == "false");
  CHECK(run(with_column(Op::In, kBigInt, {1, nullptr}), 1) == "true");
  CHECK(run(with_column(Op::In, kBigInt, {1, nullptr}), 2) == "NULL");
  CHECK(run(with_column(Op::In, kBigInt, {2.5}), nullptr) == "NULL");
  CHECK(run(with_column(Op::In, kText, {"b", "a"}), "a") == "true");
}

TEST_CASE("text compared with a number keeps its exact value, as a constant or a parameter") {
  const auto check = [](const DataType& type, const Value& value, const char* text, bool equal) {
    const std::string expected = equal ? "true" : "false";
    CHECK(run(with_column(Op::Equal, type, {text}), value) == expected);
    CHECK(run(with_text_parameter(Op::Equal, type), value, text) == expected);
    CHECK(run(with_text_parameter(Op::In, type), value, text) == expected);
  };
  check(kBigInt, 2, "2.5", false);
  check(kBigInt, 2, "2.0", true);
  check(kBigInt, 2, "1e300", false);
  check(kMoney, dec("2.50"), "2.501", false);
  check(kMoney, dec("2.50"), "2.5", true);
  check(kDouble, 0.1, "0.1", true);
  check(kDate, date("2026-01-01"), "2026-01-01 10:00", false);
  check(kDate, date("2026-01-01"), "2026-01-01", true);
}

TEST_CASE("arithmetic never rounds a text parameter") {
  const Expr sum = with_text_parameter(Op::Add, kMoney);
  CHECK(run(sum, dec("1.00"), "0.25") == "1.25");
  CHECK(run(sum, dec("1.00"), nullptr) == "NULL");
  check_error(ErrorCode::Type, "CAST", [&] { run(sum, dec("1.00"), "0.255"); });
}

TEST_CASE("operands of unrelated types are refused") {
  check_error(ErrorCode::Type, "TEXT with BIGINT", [] { with_column(Op::Equal, kText, {1}); });
  check_error(ErrorCode::Type, "'abc'", [] { with_column(Op::Equal, kBigInt, {"abc"}); });
  check_error(ErrorCode::Type, "BOOLEAN", [] { with_column(Op::Equal, kBoolean, {2}); });
  CHECK(run(with_column(Op::Equal, kBoolean, {1}), true) == "true");
}

TEST_CASE("CASE and COALESCE give one type and skip the branches that do not run") {
  CHECK(compute(Op::Case, {true, 1, dec("2.50")}) == "1.00");
  CHECK(run(with_column(Op::Coalesce, kMoney, {"0"})) == "0.00");
  check_error(ErrorCode::Type, "cannot mix", [] { with_column(Op::Coalesce, kText, {1}); });

  const Expr overflow = make_operation(Op::Add, constants({Limits::max(), 1}));
  CHECK(run(make_operation(Op::Case, {make_constant(false), overflow, make_constant(3)})) == "3");
  CHECK(run(make_operation(Op::Coalesce, make_constant(3), overflow)) == "3");
}

TEST_CASE("concatenation prints operands that are not text") {
  CHECK(compute(Op::Concat, {"total ", dec("1.50")}) == "total 1.50");
  CHECK(compute(Op::Concat, {"a", nullptr}) == "NULL");
}

TEST_CASE("LIKE matches characters and respects case, unlike ILIKE") {
  CHECK(compute(Op::Like, {"naïve", "na_ve"}) == "true");
  CHECK(compute(Op::Like, {"abcabd", "%ab_"}) == "true");
  CHECK(compute(Op::Like, {"abc", "%b"}) == "false");
  CHECK(compute(Op::Like, {"", "%%"}) == "true");
  CHECK(compute(Op::Like, {"École", "é%"}) == "false");
  CHECK(compute(Op::ILike, {"École", "éC%"}) == "true");
  CHECK(compute(Op::Like, {"50%", "50!%", "!"}) == "true");
  CHECK(compute(Op::Like, {"500", "50!%", "!"}) == "false");
  check_error(ErrorCode::Type, "ESCAPE", [] { compute(Op::Like, {"a", "a", "!!"}); });
}

TEST_CASE("LIKE with many wildcards does not take exponential time") {
  std::string pattern;
  for (int i = 0; i < 50; ++i) {
    pattern += "%a";
  }
  CHECK(compute(Op::Like, {std::string(5000, 'a'), pattern + "b"}) == "false");
}

TEST_CASE("an expression is described with the parentheses that it needs") {
  const Expr product =
      make_operation(Op::Multiply, with_column(Op::Add, kBigInt, {1}), make_parameter(0, kBigInt));
  const Expr test = make_operation(Op::Less, product, make_call("abs", {column(kBigInt)}));
  CHECK(describe(test, std::vector<std::string>{"n"}) == "(n + 1) * ?1 < ABS(n)");
}

TEST_CASE("a quoted literal keeps its type and cannot end early") {
  CHECK(quote_literal("it's") == "'it''s'");
  CHECK(quote_literal(std::string_view("a\0", 2)) == "CAST(x'6100' AS TEXT)");
  CHECK(quote_literal(2.5) == "2.5e0");
  CHECK(quote_literal(date("2026-01-31")) == "DATE '2026-01-31'");
}

}  // namespace
}  // namespace ostraca::test
