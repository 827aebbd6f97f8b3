#include "sql/token_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "types/convert.h"
#include "types/fail.h"
#include "types/limits.h"

namespace ostraca::sql {
namespace {

constexpr std::size_t kMaxExcerptBytes = 40;

std::string_view describe_expected(TokenKind kind) {
  switch (kind) {
    case TokenKind::LeftParen:
      return "\"(\"";
    case TokenKind::RightParen:
      return "\")\"";
    case TokenKind::Equal:
      return "\"=\"";
    default:
      return "another symbol";
  }
}

std::string_view describe_unterminated(const Token& token) {
  switch (token.text.front()) {
    case '/':
      return "comment";
    case '"':
    case '`':
      return "quoted name";
    default:
      return "string";
  }
}

/// Saturates, since every caller has a lower limit of its own.
std::uint64_t read_digits(std::string_view digits) {
  std::uint64_t number = std::numeric_limits<std::uint64_t>::max();
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

}  // namespace

TokenStream::Nesting::Nesting(TokenStream& tokens) : tokens_(tokens) {
  if (tokens.depth_ == kMaxNesting) {
    throw Error(ErrorCode::Limit,
                fmt::format("an expression is nested more than {} levels deep", kMaxNesting),
                tokens.position());
  }
  ++tokens.depth_;
}

TokenStream::TokenStream(std::string_view sql) : sql_(sql), lexer_(sql) {
  if (sql.size() > kMaxStatementBytes) {
    fail(ErrorCode::Limit, "a statement of {} bytes is longer than the limit of {}", sql.size(),
         kMaxStatementBytes);
  }
  advance();
}

Token TokenStream::peek(int distance) const {
  Lexer ahead = lexer_;
  for (int skipped = 1; skipped < distance; ++skipped) {
    ahead.next();
  }
  return ahead.next();
}

void TokenStream::expect(TokenKind kind) {
  if (!accept(kind)) {
    fail_expected(describe_expected(kind));
  }
}

void TokenStream::expect(Keyword keyword) {
  if (!accept(keyword)) {
    fail_expected(keyword.spelling());
  }
}

ast::Name TokenStream::expect_name(std::string_view what) {
  if (current_.keyword.is_reserved()) {
    throw Error(ErrorCode::Syntax,
                fmt::format("expected {} but found {}, a reserved word that needs double quotes "
                            "to be a name",
                            what, excerpt(current_.text)),
                position());
  }
  if (!at_name()) {
    fail_expected(what);
  }
  ast::Name name{at(TokenKind::Word) ? std::string(current_.text) : unquote(current_.text),
                 position()};
  if (name.text.empty()) {
    throw Error(ErrorCode::Syntax, "a name cannot be empty", position());
  }
  check_input_at(name.text, position());
  advance();
  return name;
}

std::uint32_t TokenStream::expect_integer(std::string_view what, std::uint32_t low,
                                          std::uint32_t high) {
  const std::uint64_t number = read_digits(current_.text);
  if (!at(TokenKind::Integer) || number < low || number > high) {
    fail_expected(fmt::format("{} from {} to {}", what, low, high));
  }
  advance();
  return static_cast<std::uint32_t>(number);
}

std::uint32_t TokenStream::take_parameter() {
  // As in SQLite, a bare ? follows the highest number so far.
  const std::string_view digits = current_.text.substr(1);
  const std::uint64_t number = digits.empty() ? parameter_count_ + 1 : read_digits(digits);
  if (number == 0) {
    throw Error(ErrorCode::Syntax, "parameters are numbered from 1", position());
  }
  if (number > kMaxParameters) {
    throw Error(ErrorCode::Limit,
                fmt::format("a statement takes at most {} parameters", kMaxParameters), position());
  }
  parameter_count_ = std::max(parameter_count_, static_cast<std::uint32_t>(number));
  advance();
  return static_cast<std::uint32_t>(number - 1);
}

void TokenStream::refuse_unsupported(Place place, std::size_t position) const {
  if (const auto feature = unsupported_at(position, place)) {
    fail_unsupported(*feature, position);
  }
}

void TokenStream::fail_expected(std::string_view what, Place place) const {
  refuse_unsupported(place);
  if (at(TokenKind::Unterminated)) {
    throw Error(ErrorCode::Syntax, fmt::format("unterminated {}", describe_unterminated(current_)),
                position());
  }
  const std::string found = at(TokenKind::End) ? "the end of the text" : excerpt(current_.text);
  throw Error(ErrorCode::Syntax, fmt::format("expected {} but found {}", what, found), position());
}

void fail_unsupported(std::string_view feature, std::size_t position) {
  throw Error(ErrorCode::Unsupported, fmt::format("{} is not supported", feature), position);
}

void check_input_at(ValueView value, std::size_t position) {
  try {
    check_input(value);
  } catch (const Error& error) {
    throw Error(error.code(), error.message(), position);
  }
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min(text.size(), kMaxExcerptBytes);
  // Never cut inside a UTF-8 character.
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) {
    --length;
  }
  std::string shown;
  for (const char c : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte < ' ' ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

}  // namespace ostraca::sql
