#include "types/key.h"

#include "support/errors.h"
#include "types/bytes.h"
#include "types/compare.h"
#include "types/random_values.h"

namespace ostraca::test {
namespace {

using namespace std::string_literals;

std::string key_of(ValueView value, bool descending = false) {
  std::string key;
  append_key(key, value, descending);
  return key;
}

int sign(int order) {
  return static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

TEST_CASE("keys order as their values do, in either direction, whatever follows them") {
  const DataType type = GENERATE(from_range(kStoredTypes));
  std::mt19937_64 random(1);
  for (int i = 0; i < 3000; ++i) {
    const Value left = random_value(random, type);
    const Value right = random_value(random, type);
    const bool descending = i % 2 == 1;
    CAPTURE(left.view(), right.view(), descending);
    const int order = sign(compare(left, right)) * (descending ? -1 : 1);
    const std::string left_key = key_of(left, descending);
    const std::string right_key = key_of(right, descending);

    REQUIRE(sign(left_key.compare(right_key)) == order);
    REQUIRE(sign(compare_bytes(left_key, right_key)) == order);
    REQUIRE(left_key < kAfterKeys);
    REQUIRE((order == 0 || !left_key.starts_with(right_key)));
  }
}

TEST_CASE("keys of several fields read back, whole or in part") {
  std::mt19937_64 random(2);
  for (int i = 0; i < 3000; ++i) {
    std::vector<Field> fields;
    std::vector<Value> values;
    for (std::uint32_t column = 0; column < 4; ++column) {
      fields.push_back({column, kStoredTypes[random() % kStoredTypes.size()], random() % 2 == 0});
      values.push_back(random_value(random, fields.back().type));
    }
    const std::vector<ValueView> row(values.begin(), values.end());
    std::string key;
    append_key(key, fields, row.data());

    const std::size_t skipped = random() % 5;
    if (skipped < fields.size()) {
      fields[skipped].column = kSkipField;
    }
    std::vector<ValueView> decoded(row.size());
    Arena arena;
    decode_key(key, fields, decoded.data(), arena);
    for (std::size_t column = 0; column < row.size(); ++column) {
      const ValueView expected = column == skipped ? ValueView() : row[column];
      CAPTURE(expected, decoded[column]);
      REQUIRE(decoded[column].type() == expected.type());
      REQUIRE(compare(decoded[column], expected) == 0);
    }
  }
}

TEST_CASE("inverting a field reverses its direction") {
  const DataType type = GENERATE(from_range(kStoredTypes));
  std::mt19937_64 random(3);
  for (int i = 0; i < 300; ++i) {
    const Value value = random_value(random, type);
    std::string key = "prefix";
    append_inverted(key, key_of(value));
    REQUIRE(key == "prefix" + key_of(value, true));
  }
}

TEST_CASE("an integer key reads back without its field") {
  for (const std::int64_t number : {INT64_MIN, -257L, -256L, -1L, 0L, 1L, 255L, 256L, INT64_MAX}) {
    CHECK(decode_integer_key(key_of(number)) == number);
  }
}

TEST_CASE("the key encoding is frozen") {
  CHECK(key_of(nullptr) == "\x01");
  CHECK(key_of(0) == "\x80");
  CHECK(key_of(10086) == "\x82\x27\x66");
  CHECK(key_of(-2) == "\x7E\xFE");
  CHECK(key_of(dec("59.90")) == key_of(5990));
  CHECK(key_of(-0.0) == key_of(0.0));
  CHECK(key_of(1.0) == "\x88\x3F\xF0\0\0\0\0\0\0"s);
  CHECK(key_of("z\0z"s) == "\x02z\x01\x01z\0"s);
}

TEST_CASE("a key that is cut short is damaged") {
  const Value value = GENERATE(Value(1 << 20), Value("text"));
  const Field field{0, type_of(value), GENERATE(false, true)};
  const std::string key = key_of(value, field.descending);
  for (std::size_t size = 0; size < key.size(); ++size) {
    check_error(ErrorCode::Damaged, "malformed", [&] {
      Arena arena;
      std::string_view rest(key.data(), size);
      take_key_field(rest, field, arena);
    });
  }
}

}  // namespace
}  // namespace ostraca::test
