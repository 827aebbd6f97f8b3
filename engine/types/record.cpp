#include "types/record.h"

#include <array>

#include "types/bytes.h"

namespace ostraca {
namespace {

// Any other first byte is the length plus one.
constexpr unsigned kNullMark = 0;
constexpr unsigned kLongMark = 255;  // A 32-bit length follows.

void append_integer(std::string& record, std::int64_t number) {
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? ~number : number);
  const auto length = static_cast<unsigned>(72 - std::countl_zero(magnitude)) / 8;
  std::array<char, 9> field;
  field[0] = static_cast<char>(length + 1);
  std::memcpy(&field[1], &number, sizeof number);
  record.append(field.data(), 1 + length);
}

void append_bytes(std::string& record, std::string_view bytes) {
  if (bytes.size() + 1 < kLongMark) {
    record.push_back(static_cast<char>(bytes.size() + 1));
  } else {
    record.push_back(static_cast<char>(kLongMark));
    record.append(bytes_of(static_cast<std::uint32_t>(bytes.size())));
  }
  record.append(bytes);
}

}  // namespace

void append_record_field(std::string& record, ValueView value) {
  if (value.is_null()) {
    record.push_back(kNullMark);
  } else if (value.has_bytes()) {
    append_bytes(record, value.bytes());
  } else if (value.type() == Type::Decimal && value.decimal().units != value.integer()) {
    append_bytes(record, bytes_of(value.decimal().units));
  } else {
    append_integer(record, value.integer());  // A narrow decimal's units and a double's bits too.
  }
}

void append_record(std::string& record, std::span<const Field> fields, const ValueView* row) {
  while (!fields.empty() && row[fields.back().column].is_null()) {
    fields = fields.first(fields.size() - 1);
  }
  for (const Field& field : fields) {
    append_record_field(record, row[field.column]);
  }
}

void decode_record(std::string_view record, std::span<const Field> fields, ValueView* row) {
  const char* at = record.data();
  const char* const end = at + record.size();
  for (const Field& field : fields) {
    const unsigned mark = at == end ? kNullMark : static_cast<unsigned char>(*at++);
    if (mark == kNullMark) {
      if (field.column != kSkipField) {
        row[field.column] = {};
      }
      continue;
    }
    std::size_t length = mark - 1;
    if (mark == kLongMark && end - at >= 4) [[unlikely]] {
      length = load<std::uint32_t>(at);
      at += 4;
    }
    if (length > static_cast<std::size_t>(end - at)) [[unlikely]] {
      fail_malformed();
    }
    if (field.column != kSkipField) {
      const Type kind = field.type.kind;
      if (kind == Type::Text || kind == Type::Blob) {
        row[field.column] = {kind, std::string_view(at, length)};
      } else if (kind == Type::Decimal) {
        const Int128 units =
            length == sizeof(Int128) ? load<Int128>(at) : read_record_integer(at, length, end);
        row[field.column] = Decimal{units, field.type.scale};
      } else {
        row[field.column] = {kind, read_record_integer(at, length, end)};
      }
    }
    at += length;
  }
}

std::vector<Field> fields_of(std::span<const DataType> types) {
  std::vector<Field> fields;
  for (const DataType& type : types) {
    fields.push_back({static_cast<std::uint32_t>(fields.size()), type});
  }
  return fields;
}

}  // namespace ostraca
