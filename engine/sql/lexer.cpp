#include "sql/lexer.h"

#include <algorithm>

namespace ostraca::sql {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool continues_name(char c) {
  return starts_name(c) || is_digit(c) || c == '$';
}

}  // namespace

Token Lexer::next() {
  skip_spaces_and_comments();
  Token token;
  token.position = position_;
  token.kind = scan();
  token.text = sql_.substr(token.position, position_ - token.position);
  if (token.kind == TokenKind::Word) {
    token.keyword = Keyword::find(token.text);
  }
  return token;
}

bool Lexer::accept(char c) {
  if (peek() != c) {
    return false;
  }
  ++position_;
  return true;
}

void Lexer::skip_digits() {
  while (is_digit(peek())) {
    ++position_;
  }
}

void Lexer::skip_name() {
  while (continues_name(peek())) {
    ++position_;
  }
}

void Lexer::skip_spaces_and_comments() {
  while (true) {
    const char c = peek();
    if (is_space(c)) {
      ++position_;
    } else if (c == '-' && peek(1) == '-') {
      position_ = std::min(sql_.find('\n', position_), sql_.size());
    } else if (c == '/' && peek(1) == '*') {
      const std::size_t close = sql_.find("*/", position_ + 2);
      if (close == std::string_view::npos) {
        return;  // An open comment is a token, so that the parser can point at it.
      }
      position_ = close + 2;
    } else {
      return;
    }
  }
}

TokenKind Lexer::scan() {
  if (position_ == sql_.size()) {
    return TokenKind::End;
  }
  const char c = peek();
  if ((c == 'x' || c == 'X') && peek(1) == '\'') {
    ++position_;
    return scan_quoted(TokenKind::Blob);
  }
  if (starts_name(c)) {
    skip_name();
    return TokenKind::Word;
  }
  if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
    return scan_number();
  }
  if (c == '\'') {
    return scan_quoted(TokenKind::Text);
  }
  if (c == '"' || c == '`') {
    return scan_quoted(TokenKind::QuotedName);
  }
  if (c == '?' || (c == '$' && is_digit(peek(1)))) {
    ++position_;
    skip_digits();
    return TokenKind::Parameter;
  }
  if (c == '/' && peek(1) == '*') {
    position_ = sql_.size();
    return TokenKind::Unterminated;
  }
  return scan_symbol();
}

TokenKind Lexer::scan_number() {
  TokenKind kind = TokenKind::Integer;
  skip_digits();
  if (accept('.')) {
    kind = TokenKind::Decimal;
    skip_digits();
  }
  if (peek() == 'e' || peek() == 'E') {
    const std::size_t first_digit = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if (is_digit(peek(first_digit))) {
      kind = TokenKind::Double;
      position_ += first_digit;
      skip_digits();
    }
  }
  // Otherwise 0x10 would quietly mean 0 AS x10.
  if (continues_name(peek())) {
    skip_name();
    return TokenKind::Invalid;
  }
  return kind;
}

TokenKind Lexer::scan_quoted(TokenKind kind) {
  const char quote = sql_[position_++];
  do {
    const std::size_t close = sql_.find(quote, position_);
    if (close == std::string_view::npos) {
      position_ = sql_.size();
      return TokenKind::Unterminated;
    }
    position_ = close + 1;
  } while (accept(quote));
  return kind;
}

TokenKind Lexer::scan_symbol() {
  switch (sql_[position_++]) {
    case '(':
      return TokenKind::LeftParen;
    case ')':
      return TokenKind::RightParen;
    case ',':
      return TokenKind::Comma;
    case '.':
      return TokenKind::Dot;
    case ';':
      return TokenKind::Semicolon;
    case '+':
      return TokenKind::Plus;
    case '-':
      return accept('>') ? TokenKind::Invalid : TokenKind::Minus;
    case '*':
      return TokenKind::Star;
    case '/':
      return TokenKind::Slash;
    case '%':
      return TokenKind::Percent;
    case '|':
      return accept('|') ? TokenKind::Concat : TokenKind::Invalid;
    case ':':
      return accept(':') ? TokenKind::DoubleColon : TokenKind::Invalid;
    case '=':
      accept('=');
      return TokenKind::Equal;
    case '!':
      return accept('=') ? TokenKind::NotEqual : TokenKind::Invalid;
    case '<':
      if (accept('<')) {
        return TokenKind::Invalid;
      }
      if (accept('>')) {
        return TokenKind::NotEqual;
      }
      return accept('=') ? TokenKind::LessEqual : TokenKind::Less;
    case '>':
      if (accept('>')) {
        return TokenKind::Invalid;
      }
      return accept('=') ? TokenKind::GreaterEqual : TokenKind::Greater;
    default:
      return TokenKind::Invalid;
  }
}

std::string unquote(std::string_view quoted) {
  const char quote = quoted.front();
  std::string_view rest = quoted.substr(1, quoted.size() - 2);
  std::string content;
  for (std::size_t at = rest.find(quote); at != std::string_view::npos; at = rest.find(quote)) {
    content += rest.substr(0, at + 1);
    rest.remove_prefix(at + 2);
  }
  content += rest;
  return content;
}

std::optional<std::size_t> statement_length(std::string_view text) {
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    if (token.kind == TokenKind::Semicolon) {
      return token.end();
    }
  }
  return std::nullopt;
}

}  // namespace ostraca::sql
