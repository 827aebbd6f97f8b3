#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "sql/grammar.h"
#include "types/limits.h"

namespace ostraca::sql {
namespace {

template <class Number, class... Base>
bool read_all(std::string_view text, Number& number, Base... base) {
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number, base...);
  return result.ec == std::errc() && result.ptr == end;
}

bool fits_decimal(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('0'), text.size()));
  const bool has_point = text.find('.') != std::string_view::npos;
  return text.size() - (has_point ? 1 : 0) <= std::size_t{kMaxDecimalDigits};
}

/// The first of BIGINT, DECIMAL and DOUBLE that the spelling allows and the number fits.
Value read_number(const Token& token, bool negative) {
  if (token.kind == TokenKind::Integer) {
    const std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
    std::uint64_t magnitude = 0;
    if (read_all(token.text, magnitude) && magnitude <= (negative ? largest + 1 : largest)) {
      return static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude);
    }
  }
  if (token.kind != TokenKind::Double && fits_decimal(token.text)) {
    const Decimal magnitude = Decimal::parse(token.text);
    return Decimal{negative ? -magnitude.units : magnitude.units, magnitude.scale};
  }
  double magnitude = 0;
  if (!read_all(token.text, magnitude)) {
    throw Error(ErrorCode::Overflow,
                fmt::format("{} is out of range for DOUBLE", excerpt(token.text)), token.position);
  }
  return negative ? -magnitude : magnitude;
}

Value read_text(const Token& token) {
  const std::string_view content = token.text.substr(1, token.text.size() - 2);
  check_input_at(content, token.position);
  return content.find('\'') == std::string_view::npos ? Value(content) : Value(unquote(token.text));
}

Value read_blob(const Token& token) {
  const std::string_view digits = token.text.substr(2, token.text.size() - 3);
  Blob bytes;
  bytes.reserve(digits.size() / 2);
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    std::uint8_t byte = 0;
    if (at + 1 == digits.size() || !read_all(digits.substr(at, 2), byte, 16)) {
      throw Error(ErrorCode::Syntax, "a BLOB literal needs pairs of hexadecimal digits",
                  token.position);
    }
    bytes.push_back(std::byte{byte});
  }
  return bytes;
}

}  // namespace

Value read_literal(const Token& token, bool negative) {
  if (is_number(token)) {
    return read_number(token, negative);
  }
  if (token.kind == TokenKind::Text) {
    return read_text(token);
  }
  if (token.kind == TokenKind::Blob) {
    return read_blob(token);
  }
  return token.keyword == "NULL" ? Value() : Value(token.keyword == "TRUE");
}

bool is_number(const Token& token) {
  return token.kind == TokenKind::Integer || token.kind == TokenKind::Decimal ||
         token.kind == TokenKind::Double;
}

bool at_literal(const TokenStream& tokens) {
  if (tokens.at(TokenKind::Minus)) {
    return is_number(tokens.peek());
  }
  return is_number(tokens.current()) || tokens.at(TokenKind::Text) || tokens.at(TokenKind::Blob) ||
         tokens.at("NULL") || tokens.at("TRUE") || tokens.at("FALSE");
}

Value parse_literal(TokenStream& tokens) {
  if (!at_literal(tokens)) {
    tokens.fail_expected("a literal");
  }
  const bool negative = tokens.accept(TokenKind::Minus);
  Value value = read_literal(tokens.current(), negative);
  tokens.advance();
  return value;
}

}  // namespace ostraca::sql
