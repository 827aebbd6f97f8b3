#include "types/record.h"

#include "types/bytes.h"

namespace ostraca {
namespace {

// Any other first byte is the length plus one.
constexpr unsigned kNullMark = 0;
constexpr unsigned kLongMark = 255;  // A 32-bit length follows.

std::size_t most_bytes_for(ValueView value) {
  return 1 + (value.has_bytes() ? sizeof(std::uint32_t) + value.bytes().size() : sizeof(Int128));
}

char* write_integer(char* at, std::int64_t number) {
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? ~number : number);
  const auto length = static_cast<unsigned>(72 - std::countl_zero(magnitude)) / 8;
  *at++ = static_cast<char>(length + 1);
  std::memcpy(at, &number, sizeof number);
  return at + length;
}

char* write_bytes(char* at, std::string_view bytes) {
  const bool is_long = bytes.size() + 1 >= kLongMark;
  *at++ = static_cast<char>(is_long ? kLongMark : bytes.size() + 1);
  if (is_long) {
    at = std::ranges::copy(bytes_of(static_cast<std::uint32_t>(bytes.size())), at).out;
  }
  return std::ranges::copy(bytes, at).out;
}

inline char* write_field(char* at, const ValueView& value) {
  if (value.is_null()) {
    *at = kNullMark;
    return at + 1;
  }
  if (value.has_bytes()) {
    return write_bytes(at, value.bytes());
  }
  if (value.type() == Type::Decimal && value.decimal().units != value.integer()) {
    return write_bytes(at, bytes_of(value.decimal().units));
  }
  return write_integer(at, value.integer());  // A narrow decimal's units and a double's bits too.
}

}  // namespace

void append_record_field(std::string& record, ValueView value) {
  const std::size_t start = record.size();
  record.append(most_bytes_for(value), '\0');
  record.erase(write_field(&record[start], value) - record.data());
}

void append_record(std::string& record, std::span<const Field> fields, const ValueView* row) {
  while (!fields.empty() && row[fields.back().column].is_null()) {
    fields = fields.first(fields.size() - 1);
  }
  std::size_t most = 0;
  for (const Field& field : fields) {
    most += most_bytes_for(row[field.column]);
  }
  record.append(most, '\0');
  char* at = record.data() + record.size() - most;
  for (const Field& field : fields) {
    at = write_field(at, row[field.column]);
  }
  record.erase(at - record.data());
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
