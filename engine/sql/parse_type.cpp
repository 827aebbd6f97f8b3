#include <fmt/core.h>

#include <array>
#include <limits>

#include "sql/grammar.h"
#include "types/limits.h"

namespace ostraca::sql {
namespace {

constexpr std::uint8_t kDefaultDecimalScale = 9;

struct TypeName {
  std::string_view spelling;
  Type type;
};

constexpr auto kTypeNames = std::to_array<TypeName>({
    {"BIGINT", Type::BigInt},       {"INT", Type::BigInt},         {"INTEGER", Type::BigInt},
    {"SMALLINT", Type::BigInt},     {"TINYINT", Type::BigInt},     {"DOUBLE", Type::Double},
    {"FLOAT", Type::Double},        {"REAL", Type::Double},        {"DECIMAL", Type::Decimal},
    {"NUMERIC", Type::Decimal},     {"TEXT", Type::Text},          {"VARCHAR", Type::Text},
    {"CHAR", Type::Text},           {"CHARACTER", Type::Text},     {"BLOB", Type::Blob},
    {"BOOLEAN", Type::Boolean},     {"BOOL", Type::Boolean},       {"DATE", Type::Date},
    {"TIMESTAMP", Type::Timestamp}, {"DATETIME", Type::Timestamp},
});

Type parse_type_name(TokenStream& tokens) {
  for (const TypeName& name : kTypeNames) {
    if (spells(tokens.current().text, name.spelling)) {
      tokens.advance();
      return name.type;
    }
  }
  if (!tokens.at_name()) {
    tokens.fail_expected("a type");
  }
  throw Error(ErrorCode::Syntax,
              fmt::format("unknown type {}; the types are BIGINT, DOUBLE, DECIMAL(p,s), TEXT, "
                          "VARCHAR(n), BLOB, BOOLEAN, DATE and TIMESTAMP",
                          excerpt(tokens.current().text)),
              tokens.position());
}

void parse_decimal_digits(TokenStream& tokens, DataType& type) {
  if (!tokens.accept(TokenKind::LeftParen)) {
    type.precision = kMaxDecimalDigits;
    type.scale = kDefaultDecimalScale;
    return;
  }
  type.precision =
      static_cast<std::uint8_t>(tokens.expect_integer("a precision", 1, kMaxDecimalDigits));
  if (tokens.accept(TokenKind::Comma)) {
    type.scale = static_cast<std::uint8_t>(tokens.expect_integer("a scale", 0, type.precision));
  }
  tokens.expect(TokenKind::RightParen);
}

void parse_text_length(TokenStream& tokens, DataType& type) {
  tokens.accept("VARYING");
  if (tokens.accept(TokenKind::LeftParen)) {
    type.max_chars =
        tokens.expect_integer("a length", 1, std::numeric_limits<std::uint32_t>::max());
    tokens.expect(TokenKind::RightParen);
  }
}

}  // namespace

DataType parse_type(TokenStream& tokens) {
  DataType type;
  type.kind = parse_type_name(tokens);
  if (type.kind == Type::Double) {
    tokens.accept("PRECISION");
  } else if (type.kind == Type::Decimal) {
    parse_decimal_digits(tokens, type);
  } else if (type.kind == Type::Text) {
    parse_text_length(tokens, type);
  }
  return type;
}

}  // namespace ostraca::sql
