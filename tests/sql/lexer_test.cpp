#include "sql/lexer.h"

#include <string>
#include <vector>

#include "support/catch.h"

namespace ostraca::sql {
namespace {

std::vector<Token> tokenize(std::string_view sql) {
  std::vector<Token> tokens;
  Lexer lexer(sql);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    tokens.push_back(token);
  }
  return tokens;
}

std::string split(std::string_view sql) {
  std::string pieces;
  for (const Token& token : tokenize(sql)) {
    pieces += "[" + std::string(token.text) + "]";
  }
  return pieces;
}

void check_single(TokenKind kind, std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts) {
    INFO(text);
    const std::vector<Token> tokens = tokenize(text);
    REQUIRE(tokens.size() == 1);
    CHECK(tokens[0].kind == kind);
    CHECK(tokens[0].text == text);
  }
}

TEST_CASE("a token borrows its text and knows its byte position") {
  const std::string_view sql = "  é >= 10";
  const std::vector<Token> tokens = tokenize(sql);
  REQUIRE(tokens.size() == 3);
  CHECK(tokens[1].position == 5);
  CHECK(tokens[1].end() == 7);
  CHECK(tokens[1].text.data() == sql.data() + 5);
}

TEST_CASE("each spelling of a literal, name or operator is one token") {
  check_single(TokenKind::Word, {"a", "_a1", "a$b", "x", "größe"});
  check_single(TokenKind::QuotedName, {R"("a b")", R"("a""b")", "`a;b`"});
  check_single(TokenKind::Integer, {"0", "007"});
  check_single(TokenKind::Decimal, {"1.5", ".5", "5."});
  check_single(TokenKind::Double, {"4e1", "1.5E-3", ".5e+2", "1.e2"});
  check_single(TokenKind::Text, {"''", "'it''s'", "'-- /*'", R"('\')"});
  check_single(TokenKind::Blob, {"x''", "X'0aFF'"});
  check_single(TokenKind::Parameter, {"?", "?12", "$3"});
  check_single(TokenKind::Equal, {"=", "=="});
  check_single(TokenKind::NotEqual, {"<>", "!="});
}

TEST_CASE("bad text becomes a token rather than an exception") {
  check_single(TokenKind::Unterminated, {"'a;", "'a''", "\"a", "x'0", "/* a", "/*/"});
  check_single(TokenKind::Invalid, {"1a", "0x1f", "1e", "#", "!", "$", {"\0", 1}});
}

TEST_CASE("tokens need no spaces between them") {
  CHECK(split("t.a<=-1||b::text") == "[t][.][a][<=][-][1][||][b][::][text]");
}

TEST_CASE("comments separate tokens and vanish") {
  CHECK(split("a/* ; ' */b -- c\r\n\td--") == "[a][b][d]");
}

TEST_CASE("the lexer stays at the end once it is there") {
  Lexer lexer(" ");
  CHECK(lexer.next().kind == TokenKind::End);
  CHECK(lexer.next().position == 1);
}

TEST_CASE("every keyword is found, and knows whether it is reserved") {
  for (const std::string_view word : kReservedWords) {
    CHECK(Keyword::find(word).spelling() == word);
    CHECK(Keyword::find(word).is_reserved());
  }
  for (const std::string_view word : kContextualWords) {
    CHECK(Keyword::find(word).spelling() == word);
    CHECK_FALSE(Keyword::find(word).is_reserved());
  }
}

TEST_CASE("only a whole unquoted word is a keyword, in any case") {
  const std::vector<Token> tokens = tokenize(R"(sElEcT selects "select" 'select')");
  CHECK(tokens[0].keyword.spelling() == "SELECT");
  CHECK(tokens[1].keyword.is_none());
  CHECK(tokens[2].keyword.is_none());
  CHECK(tokens[3].keyword.is_none());
}

TEST_CASE("unquoting undoubles only the enclosing quote") {
  CHECK(unquote(R"('''a""b''')") == R"('a""b')");
  CHECK(unquote("`a``b`") == "a`b");
  CHECK(unquote("''").empty());
}

TEST_CASE("a statement ends at the first semicolon outside quotes and comments") {
  CHECK(statement_length("SELECT 1; SELECT 2;") == 9U);
  CHECK(statement_length("';' \";\" `;` /*;*/ --;\n; x") == 23U);
  CHECK(statement_length("# 1x \xff;'") == 7U);
}

TEST_CASE("a statement has no length until its semicolon arrives") {
  for (const char* text : {"", "SELECT 1", "SELECT ';", "SELECT 1 /* ;", "SELECT 1 -- ;"}) {
    CHECK_FALSE(statement_length(text).has_value());
  }
}

}  // namespace
}  // namespace ostraca::sql
