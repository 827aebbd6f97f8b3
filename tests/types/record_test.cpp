#include "types/record.h"

#include "support/errors.h"
#include "types/archive.h"
#include "types/random_values.h"

namespace ostraca::test {
namespace {

using Row = std::vector<ValueView>;

std::string record_of(std::span<const Field> fields, const Row& row) {
  std::string record;
  append_record(record, fields, row.data());
  return record;
}

TEST_CASE("records of every type read back, whole or in part") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 3000; ++i) {
    std::array types = kStoredTypes;
    std::ranges::shuffle(types, random);
    std::vector<Value> values;
    values.reserve(types.size());
    for (const DataType& type : types) {
      values.push_back(random_value(random, type));
    }
    std::vector<Field> fields = fields_of(types);
    Row expected(values.begin(), values.end());
    const std::string record = record_of(fields, expected);

    const std::size_t skipped = random() % fields.size();
    fields[skipped] = {};
    expected[skipped] = "untouched";
    Row decoded(fields.size(), "untouched");
    decode_record(record, fields, decoded.data());
    REQUIRE(decoded == expected);
  }
}

TEST_CASE("trailing NULLs take no space, so columns added later read as NULL") {
  const std::vector<Field> fields = fields_of(std::array{kBigInt, kText, kMoney});
  const std::string record = record_of(fields, {7, nullptr, nullptr});
  CHECK(record == record_of(std::span(fields).first(1), {7}));

  Row decoded(fields.size(), "stale");
  decode_record(record, fields, decoded.data());
  CHECK(decoded == Row{7, nullptr, nullptr});
}

TEST_CASE("a record that ends inside a field is damaged") {
  const Value value = GENERATE(Value(1 << 20), Value("text"), Value(std::string(300, 'x')));
  const std::vector<Field> fields = fields_of(std::array{type_of(value)});
  const std::string record = record_of(fields, {value});
  for (std::size_t size = 1; size < record.size(); ++size) {
    ValueView decoded;
    check_error(ErrorCode::Damaged, "malformed",
                [&] { decode_record(record.substr(0, size), fields, &decoded); });
  }
}

struct Sample {
  std::int64_t negative = 0;
  Type kind = Type::Null;
  std::optional<std::string> present;
  std::optional<std::string> absent;
  std::map<std::string, std::vector<std::array<std::uint64_t, 2>>> nested;

  bool operator==(const Sample&) const = default;
  friend void transfer(Archive& archive, Sample& sample) {
    archive(sample.negative, sample.kind, sample.present, sample.absent, sample.nested);
  }
};

TEST_CASE("an archive reads back what it wrote, and nothing shorter or longer") {
  const Sample sample{-5, Type::Blob, "", {}, {{"a", {{0, UINT64_MAX}, {127, 128}}}, {"b", {}}}};
  const std::string bytes = Archive::encode(sample);
  const auto decode = [](std::string_view from) {
    Sample decoded;
    Archive::decode(from, decoded);
    return decoded;
  };

  CHECK(decode(bytes) == sample);
  check_error(ErrorCode::Damaged, "malformed", [&] { decode(bytes + "!"); });
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    check_error(ErrorCode::Damaged, "malformed", [&] { decode(bytes.substr(0, size)); });
  }
}

}  // namespace
}  // namespace ostraca::test
