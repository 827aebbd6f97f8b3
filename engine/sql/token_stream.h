#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ostraca/error.h"
#include "sql/ast.h"
#include "sql/lexer.h"
#include "sql/unsupported.h"

namespace ostraca::sql {

/// The parser's place in one statement: the current token, what it has counted so far, and the
/// ways to fail there.
class TokenStream {
 public:
  /// Counts one level of the parser's recursion for as long as it lives.
  class Nesting {
   public:
    explicit Nesting(TokenStream& tokens);
    ~Nesting() { --tokens_.depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    TokenStream& tokens_;
  };

  /// Throws if `sql` is longer than `kMaxStatementBytes`, so every position fits 32 bits.
  explicit TokenStream(std::string_view sql);

  const Token& current() const { return current_; }
  /// The token `distance` places after the current one.
  Token peek(int distance = 1) const;

  std::uint32_t position() const { return static_cast<std::uint32_t>(current_.position); }
  /// Where the last consumed token ends.
  std::uint32_t consumed_end() const { return static_cast<std::uint32_t>(consumed_end_); }
  /// The text from `begin` through the last consumed token.
  std::string_view text_since(std::size_t begin) const {
    return sql_.substr(begin, consumed_end_ - begin);
  }

  bool at(TokenKind kind) const { return current_.kind == kind; }
  bool at(Keyword keyword) const { return current_.keyword == keyword; }
  bool at_name() const {
    return at(TokenKind::QuotedName) || (at(TokenKind::Word) && !current_.keyword.is_reserved());
  }

  void advance() {
    consumed_end_ = current_.end();
    current_ = lexer_.next();
  }

  /// Consumes the current token if it matches.
  bool accept(TokenKind kind) { return advance_if(at(kind)); }
  bool accept(Keyword keyword) { return advance_if(at(keyword)); }
  /// Consumes two words if both match, so the first alone can still be a name.
  bool accept(Keyword first, Keyword second) {
    return advance_if(at(first) && peek().keyword == second) && accept(second);
  }

  /// Consumes the current token, which must match.
  void expect(TokenKind kind);
  void expect(Keyword keyword);
  /// `what` describes the name for the error, as in "a table name".
  ast::Name expect_name(std::string_view what);
  /// Consumes a whole number from `low` to `high`.
  std::uint32_t expect_integer(std::string_view what, std::uint32_t low, std::uint32_t high);
  /// Consumes a `Parameter` token and returns its number, counted from 0.
  std::uint32_t take_parameter();

  std::size_t parameter_count() const { return parameter_count_; }

  /// The unsupported feature that starts at `position`, if any.
  std::optional<std::string_view> unsupported_at(std::size_t position, Place place) const {
    return find_unsupported(sql_, position, place);
  }
  /// Throws `Unsupported` if such a feature starts at `position`, by default the current one.
  void refuse_unsupported(Place place, std::size_t position) const;
  void refuse_unsupported(Place place) const { refuse_unsupported(place, position()); }
  /// Throws `Unsupported` if the current token starts such a feature, and `Syntax` otherwise.
  [[noreturn]] void fail_expected(std::string_view what, Place place = Place::Clause) const;

 private:
  bool advance_if(bool matches) {
    if (matches) {
      advance();
    }
    return matches;
  }

  std::string_view sql_;
  Lexer lexer_;
  Token current_;
  std::size_t consumed_end_ = 0;
  std::size_t depth_ = 0;
  std::uint32_t parameter_count_ = 0;
};

/// Throws "`feature` is not supported".
[[noreturn]] void fail_unsupported(std::string_view feature, std::size_t position);

/// `check_input`, with a position on the error.
void check_input_at(ValueView value, std::size_t position);

/// A token's text for a message: in quotes, and cut short when it is long.
std::string excerpt(std::string_view text);

}  // namespace ostraca::sql
