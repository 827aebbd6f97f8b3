#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sql/keyword.h"

namespace ostraca::sql {

enum class TokenKind : std::uint8_t {
  End,
  Word,        ///< A keyword or a bare name.
  QuotedName,  ///< "name" or `name`.
  Integer,     ///< Digits alone.
  Decimal,     ///< With a point and no exponent.
  Double,      ///< With an exponent.
  Text,        ///< 'text'
  Blob,        ///< x'00ff'
  Parameter,   ///< ?, ?1 or $1
  LeftParen,
  RightParen,
  Comma,
  Dot,
  Semicolon,
  Plus,
  Minus,
  Star,
  Slash,
  Percent,
  Concat,
  DoubleColon,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Unterminated,  ///< A quote or a comment that is still open at the end of the text.
  Invalid,       ///< A symbol that the grammar lacks, or a number that runs into letters.
};

struct Token {
  TokenKind kind = TokenKind::End;
  Keyword keyword;        ///< None unless this is a `Word`.
  std::string_view text;  ///< As written, quotes included.
  std::size_t position = 0;

  std::size_t end() const { return position + text.size(); }
};

/// Splits SQL into tokens that borrow from it, skipping spaces and comments. It neither allocates
/// nor throws, and a copy reads ahead without moving the original.
class Lexer {
 public:
  explicit Lexer(std::string_view sql, std::size_t position = 0) : sql_(sql), position_(position) {}

  /// The next token; `End` for ever once the text is used up.
  Token next();

 private:
  char peek(std::size_t ahead = 0) const {
    return position_ + ahead < sql_.size() ? sql_[position_ + ahead] : '\0';
  }
  bool accept(char c);
  void skip_digits();
  void skip_name();
  void skip_spaces_and_comments();
  TokenKind scan();
  TokenKind scan_number();
  TokenKind scan_quoted(TokenKind kind);
  TokenKind scan_symbol();

  std::string_view sql_;
  std::size_t position_;
};

/// The content of a `Text` or `QuotedName` token's text, with each doubled quote made single.
std::string unquote(std::string_view quoted);

/// The length of `text` through its first `;` outside quotes and comments, if it has one yet.
/// Never throws, whatever the text holds.
std::optional<std::size_t> statement_length(std::string_view text);

}  // namespace ostraca::sql
