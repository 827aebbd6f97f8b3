#include "types/key.h"

#include <array>

#include "types/bytes.h"

namespace ostraca {
namespace {

// A field begins with a tag. A number's tag gives its sign and the count of big-endian bytes that
// follow; text ends in a zero byte. Descending fields have every bit inverted.
constexpr unsigned kNullTag = 0x01;
constexpr unsigned kBytesTag = 0x02;
constexpr unsigned kNegativeTag = 0x7F;  // Minus the length.
constexpr unsigned kPositiveTag = 0x80;  // Plus the length.
constexpr char kEscape = 0x01;           // Stands before 0x00 or 0x01, which then count one higher.

void append_integer(std::string& key, std::int64_t number, bool descending) {
  // Inverting the field is the same as encoding the inverted number.
  number = descending ? ~number : number;
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? ~number : number);
  const auto length = static_cast<unsigned>(71 - std::countl_zero(magnitude)) / 8;
  std::array<char, 9> field;
  field[0] = static_cast<char>(number < 0 ? kNegativeTag - length : kPositiveTag + length);
  const std::uint64_t digits =
      __builtin_bswap64(static_cast<std::uint64_t>(number) << (64 - 8 * length) % 64);
  std::memcpy(&field[1], &digits, sizeof digits);
  append_first(key, field, 1 + length);
}

void append_wide_integer(std::string& key, Int128 number, bool descending) {
  if (number == static_cast<std::int64_t>(number)) {
    append_integer(key, static_cast<std::int64_t>(number), descending);
    return;
  }
  number = descending ? ~number : number;
  unsigned length = 0;
  for (Int128 rest = number < 0 ? ~number : number; rest != 0; rest >>= 8) {
    ++length;
  }
  key.push_back(static_cast<char>(number < 0 ? kNegativeTag - length : kPositiveTag + length));
  while (length-- > 0) {
    key.push_back(static_cast<char>(number >> 8 * length));
  }
}

void invert(char* bytes, std::size_t size) {
  for (; size >= 8; size -= 8, bytes += 8) {
    const std::uint64_t word = ~load<std::uint64_t>(bytes);
    std::memcpy(bytes, &word, sizeof word);
  }
  for (std::size_t i = 0; i < size; ++i) {
    bytes[i] = static_cast<char>(~bytes[i]);
  }
}

bool needs_escape(char byte) {
  return static_cast<unsigned char>(byte) <= kEscape;
}

void append_bytes(std::string& key, std::string_view bytes, bool descending) {
  const std::size_t start = key.size();
  key.push_back(kBytesTag);
  while (!bytes.empty()) {
    const std::size_t plain =
        std::find_if(bytes.begin(), bytes.end(), needs_escape) - bytes.begin();
    key.append(bytes.data(), plain);
    if (plain == bytes.size()) {
      break;
    }
    key.push_back(kEscape);
    key.push_back(static_cast<char>(bytes[plain] + 1));
    bytes.remove_prefix(plain + 1);
  }
  key.push_back('\0');
  if (descending) {
    invert(key.data() + start, key.size() - start);
  }
}

std::string_view unescape(std::string_view body, bool descending, Arena& arena) {
  if (!descending && body.find(kEscape) == std::string_view::npos) {
    return body;
  }
  const char flip = descending ? '\xFF' : '\0';
  char* text = arena.allocate(body.size());
  std::size_t size = 0;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const bool escaped = (body[i] ^ flip) == kEscape && i + 1 < body.size();
    text[size++] = static_cast<char>(escaped ? (body[++i] ^ flip) - 1 : body[i] ^ flip);
  }
  return {text, size};
}

// Its own inverse: negative doubles order backwards by their bits.
std::int64_t order_double_bits(std::int64_t bits) {
  return bits < 0 ? bits ^ INT64_MAX : bits;
}

unsigned tag_of(std::string_view field, bool descending) {
  return static_cast<unsigned char>(descending ? ~field[0] : field[0]);
}

template <class Integer>
Integer read_integer(std::string_view field, bool descending) {
  const bool negative = static_cast<unsigned char>(field[0]) < kPositiveTag;
  Integer number = negative ? -1 : 0;
  if (sizeof(Integer) == 8 && field.size() > 1 && field.size() <= 9) {
    const std::size_t bits = 8 * (field.size() - 1);
    number = (number << (bits - 1) << 1) |
             static_cast<std::int64_t>(head_of(field.substr(1)) >> (64 - bits));
  } else {
    for (const char byte : field.substr(1)) {
      number = number << 8 | static_cast<unsigned char>(byte);
    }
  }
  return descending ? ~number : number;
}

}  // namespace

void append_key(std::string& key, const ValueView& value, bool descending) {
  switch (value.type()) {
    case Type::Null:
      key.push_back(static_cast<char>(descending ? ~kNullTag : kNullTag));
      break;
    case Type::Text:
    case Type::Blob:
      append_bytes(key, value.bytes(), descending);
      break;
    case Type::Decimal:
      append_wide_integer(key, value.decimal().units, descending);
      break;
    case Type::Double:
      // Adding zero turns -0.0 into 0.0.
      append_integer(key, order_double_bits(std::bit_cast<std::int64_t>(value.real() + 0.0)),
                     descending);
      break;
    default:
      append_integer(key, value.integer(), descending);
  }
}

void append_key(std::string& key, std::span<const Field> fields, const ValueView* row) {
  for (const Field& field : fields) {
    append_key(key, row[field.column], field.descending);
  }
}

std::string_view take_key_bytes(std::string_view& key, bool descending) {
  if (key.empty()) {
    fail_malformed();
  }
  const unsigned tag = tag_of(key, descending);
  std::size_t size = 1;
  if (tag == kBytesTag) {
    size = key.find(descending ? '\xFF' : '\0') + 1;
  } else if (tag != kNullTag) {
    size += tag >= kPositiveTag ? tag - kPositiveTag : kNegativeTag - tag;
  }
  if (size == 0 || size > key.size()) {
    fail_malformed();
  }
  const std::string_view field(key.data(), size);
  key.remove_prefix(size);
  return field;
}

ValueView take_key_field(std::string_view& key, const Field& field, Arena& arena) {
  const std::string_view bytes = take_key_bytes(key, field.descending);
  if (tag_of(bytes, field.descending) == kNullTag) {
    return {};
  }
  switch (field.type.kind) {
    case Type::Text:
    case Type::Blob:
      return {field.type.kind,
              unescape(bytes.substr(1, bytes.size() - 2), field.descending, arena)};
    case Type::Decimal:
      return Decimal{read_integer<Int128>(bytes, field.descending), field.type.scale};
    case Type::Double:
      return std::bit_cast<double>(
          order_double_bits(read_integer<std::int64_t>(bytes, field.descending)));
    default:
      return {field.type.kind, read_integer<std::int64_t>(bytes, field.descending)};
  }
}

void decode_key(std::string_view key, std::span<const Field> fields, ValueView* row, Arena& arena) {
  for (const Field& field : fields) {
    if (field.column == kSkipField) {
      take_key_bytes(key, field.descending);
    } else {
      row[field.column] = take_key_field(key, field, arena);
    }
  }
}

std::int64_t decode_integer_key(std::string_view key) {
  return read_integer<std::int64_t>(key, false);
}

bool is_null_field(std::string_view field, bool descending) {
  return tag_of(field, descending) == kNullTag;
}

void append_inverted(std::string& key, std::string_view fields) {
  key.append(fields);
  invert(key.data() + key.size() - fields.size(), fields.size());
}

}  // namespace ostraca
