#include "types/value_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <ostream>

#include "types/temporal.h"
#include "types/utf8.h"
#include "types/value_errors.h"

namespace ostraca {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

std::string format_double(double value) {
  // Left to choose, to_chars would print 100000 as 1e+05. These are the bounds that SQLite uses.
  const double magnitude = std::abs(value);
  const bool fixed = magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e15);
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format).ptr;
  std::string text(buffer.data(), end);
  if (fixed && text.find('.') == std::string::npos) {
    text += ".0";
  }
  return text;
}

}  // namespace

std::string to_hex(std::string_view bytes) {
  std::string text(2 * bytes.size(), '0');
  char* digit = text.data();
  for (const char byte : bytes) {
    *digit++ = kHexDigits[(byte >> 4) & 0xf];
    *digit++ = kHexDigits[byte & 0xf];
  }
  return text;
}

bool from_hex(std::string_view text, std::string& bytes) {
  const auto value_of = [](char digit) { return (digit & 0xf) + (digit > '9' ? 9 : 0); };
  bool is_valid = text.size() % 2 == 0;
  bytes.resize(text.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const int high = value_of(text[2 * i]) & 0xf;
    const int low = value_of(text[2 * i + 1]) & 0xf;
    is_valid &= kHexDigits[high] == text[2 * i] && kHexDigits[low] == text[2 * i + 1];
    bytes[i] = static_cast<char>(high << 4 | low);
  }
  return is_valid;
}

std::string_view text_of(ValueView value, Arena& arena) {
  if (value.type() == Type::Blob && !utf8::is_valid(value.bytes())) {
    fail_conversion(value, "TEXT, which must be UTF-8");
  }
  return value.has_bytes() ? value.bytes() : arena.copy(value.to_string());
}

std::string ValueView::to_string() const {
  switch (type_) {
    case Type::Null:
      break;
    case Type::Boolean:
      return integer() != 0 ? "true" : "false";
    case Type::BigInt:
      return std::to_string(integer());
    case Type::Double:
      return format_double(real());
    case Type::Decimal:
      return decimal().to_string();
    case Type::Text:
      return std::string(bytes());
    case Type::Blob:
      return "x'" + to_hex(bytes()) + "'";
    case Type::Date:
      return temporal::format_date(as<Date>());
    case Type::Timestamp:
      return temporal::format_timestamp(as<Timestamp>());
  }
  return "NULL";
}

std::ostream& operator<<(std::ostream& out, const ValueView& value) {
  return out << value.to_string();
}

}  // namespace ostraca
