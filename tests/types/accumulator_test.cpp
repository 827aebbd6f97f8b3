#include "types/accumulator.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "support/catch.h"
#include "support/errors.h"
#include "types/shorthand.h"

namespace ostraca::test {
namespace {

using enum AggregateKind;
using Limits = std::numeric_limits<std::int64_t>;

Aggregate over(AggregateKind kind, const DataType& type) {
  return make_aggregate(kind, make_column(0, type), false);
}

Accumulator accumulate(const Aggregate& aggregate, std::span<const Value> values) {
  Accumulator accumulator;
  for (const Value& value : values) {
    accumulator.add(aggregate, value);
  }
  return accumulator;
}

Value partial_of(const Aggregate& aggregate, const Accumulator& accumulator) {
  Arena arena;
  return accumulator.partial(aggregate, arena);
}

std::string total(AggregateKind kind, const std::vector<Value>& values) {
  const Aggregate aggregate = over(kind, type_of(values.front()));
  return accumulate(aggregate, values).result(aggregate).to_string();
}

Value random_input(Type type, std::mt19937_64& random) {
  const auto integer = static_cast<std::int64_t>(random()) >> (random() % 64);
  if (type == Type::Double) {
    return std::ldexp(static_cast<double>(integer), static_cast<int>(random() % 2000) - 1100);
  }
  if (type == Type::Decimal) {
    return Decimal{Int128{integer} * static_cast<std::int64_t>(random()), 2};
  }
  return integer;
}

TEST_CASE("aggregates ignore NULL, and only COUNT has a value for no rows") {
  CHECK(total(Count, {1, nullptr, 3}) == "2");
  CHECK(total(Avg, {1, nullptr, 4}) == "2.5");
  CHECK(total(Min, {"b", nullptr, "a"}) == "a");
  CHECK(total(Max, {dec("1.5"), dec("-2.0")}) == "1.5");
  CHECK(total(Count, {nullptr}) == "0");
  CHECK(total(Sum, {nullptr}) == "NULL");
  CHECK(total(Max, {nullptr}) == "NULL");
}

TEST_CASE("equal aggregates compare equal, and sums need numbers") {
  CHECK(make_aggregate(Count, make_constant(1), false).counts_rows());
  CHECK(!make_aggregate(Count, make_constant(nullptr), false).counts_rows());
  CHECK(make_aggregate(Min, make_column(0, kText), true) == over(Min, kText));
  CHECK(find_aggregate("Avg") == Avg);
  check_error(ErrorCode::Type, "SUM needs a number", [] { over(Sum, kText); });
}

TEST_CASE("a sum overflows only if its final total does") {
  const Value most = dec(std::string(38, '9'));
  const Value least = dec("-" + std::string(38, '9'));
  CHECK(total(Sum, {Limits::max(), 5, -6}) == "9223372036854775806");
  CHECK(total(Sum, {least, least, least, most, most}) == least.to_string());
  CHECK(total(Sum, {1e308, 1e308, -1e308}) == "1e+308");
  check_error(ErrorCode::Overflow, "SUM", [] { total(Sum, {Limits::max(), 1}); });
  check_error(ErrorCode::Overflow, "SUM", [&] { total(Sum, {most, most, most}); });
  check_error(ErrorCode::Overflow, "SUM", [] { total(Sum, {1e308, 1e308}); });
}

TEST_CASE("an average fits even when its sum does not") {
  const Value large = dec("-0." + std::string(38, '9'));
  CHECK(total(Avg, {large, large, large, large}) == large.to_string());
  CHECK(total(Avg, {1e308, 1e308}) == "1e+308");
  CHECK(total(Avg, {dec("1.00"), dec("0.50"), dec("0.50")}) == "0.66666667");
}

TEST_CASE("a sum of DOUBLE values is rounded once") {
  CHECK(total(Sum, {1e100, 1.0, -1e100}) == "1.0");
  CHECK(total(Sum, std::vector<Value>(10, 0.1)) == "1.0");
  CHECK(total(Sum, {-5e-324, -5e-324}) == "-1e-323");
  CHECK(total(Sum, {1.0, 0x1p-53}) == "1.0");
  CHECK(total(Sum, {1.0, 0x1p-53, 1e-300}) == "1.0000000000000002");
}

TEST_CASE("a partial does not depend on order, on splitting or on what was removed") {
  std::mt19937_64 random(2);
  for (const DataType& type : {kBigInt, kDouble, DataType{Type::Decimal, 38, 2}}) {
    const Aggregate sum = over(Sum, type);
    for (int round = 0; round < 100; ++round) {
      std::vector<Value> values(1 + random() % 30);
      std::generate(values.begin(), values.end(), [&] { return random_input(type.kind, random); });
      const Value expected = partial_of(sum, accumulate(sum, values));

      std::shuffle(values.begin(), values.end(), random);
      const std::size_t split = random() % values.size();
      Accumulator first = accumulate(sum, std::span(values).first(split));
      Accumulator second = accumulate(sum, std::span(values).subspan(split));
      const Value passing = random_input(type.kind, random);
      first.add(sum, passing, 1000);
      second.add(sum, passing, -1000);
      first.merge(sum, partial_of(sum, second));
      REQUIRE(partial_of(sum, first) == expected);
    }
  }
}

TEST_CASE("the stored bytes of a partial never change") {
  const auto bytes = [](const std::vector<Value>& values) {
    const Aggregate sum = over(Sum, type_of(values.front()));
    return partial_of(sum, accumulate(sum, values)).to_string();
  };
  CHECK(bytes({nullptr}) == "x'0000'");
  CHECK(bytes({dec("59.90")}) == "x'0100010001006617'");
  CHECK(bytes({-1, -1}) == "x'010002000100feff'");
  CHECK(bytes({1.0}) == "x'0100010001430400'");
}

TEST_CASE("a malformed partial is reported as damage") {
  using namespace std::string_view_literals;
  for (const std::string_view bytes :
       {""sv, "\0"sv, "\0\0\0"sv, "\0\1\0\1"sv, "\0\1\14\1\0"sv, "\0\2\0\1\0\0\0"sv}) {
    check_error(ErrorCode::Damaged, "SUM", [&] {
      Accumulator().merge(over(Sum, kBigInt), {Type::Blob, bytes});
    });
  }
  check_error(ErrorCode::Damaged, "COUNT", [] { Accumulator().merge(over(Count, kText), "1"); });
}

}  // namespace
}  // namespace ostraca::test
