#include "sql/lift_literals.h"

#include "sql/grammar.h"
#include "types/aggregate.h"

namespace ostraca::sql {
namespace {

// More values than this take longer to bind as parameters than their plan saves.
constexpr std::size_t kMostLifted = 8192;
constexpr std::size_t kUsualValues = 8;

bool is_literal(const Token& token) {
  return is_number(token) || token.kind == TokenKind::Text;
}

bool compares_name(const Token& name, const Token& token) {
  return token.kind >= TokenKind::Equal && token.kind <= TokenKind::GreaterEqual &&
         (name.kind == TokenKind::QuotedName ||
          (name.kind == TokenKind::Word && !name.keyword.is_reserved()));
}

bool ends_item(const Token& token) {
  return token.kind == TokenKind::Comma || token.kind == TokenKind::RightParen;
}

bool ends_comparand(const Token& token) {
  const Keyword word = token.keyword;
  return ends_item(token) || token.kind == TokenKind::End || token.kind == TokenKind::Semicolon ||
         word == "AND" || word == "OR" || word == "WHERE" || word == "ORDER" || word == "LIMIT";
}

class Lifter {
 public:
  Lifter(std::string_view sql, Lifted& lifted) : sql_(sql), lexer_(sql), lifted_(lifted) {}

  bool run() {
    Token earlier;
    Token previous = lexer_.next();
    verb_ = previous.keyword;
    if (verb_ != "SELECT" && verb_ != "INSERT" && verb_ != "UPDATE" && verb_ != "DELETE") {
      return false;
    }
    for (Token token = lexer_.next(), next; token.kind != TokenKind::End;
         earlier = std::exchange(previous, std::exchange(token, next))) {
      next = lexer_.next();
      if (!follow(token, next) || lifted_.values.size() > kMostLifted) {
        return false;
      }
      const bool is_item =
          (previous.kind == TokenKind::Comma || previous.kind == TokenKind::LeftParen) &&
          depth_ == 1 && ends_item(next);
      if (is_literal(token) && ((clause_ == Clause::Values && is_item) ||
                                (clause_ == Clause::Conditions &&
                                 compares_name(earlier, previous) && ends_comparand(next)))) {
        lifted_.values.reserve(kUsualValues);
        lifted_.sql.reserve(sql_.size());
        lifted_.values.push_back(read_literal(token));
        lifted_.sql.append(sql_.substr(copied_, token.position - copied_)).append("? ");
        copied_ = token.end();
      }
    }
    lifted_.sql.append(sql_.substr(copied_));
    return !lifted_.values.empty();
  }

 private:
  enum class Clause { Other, Values, Conditions };

  /// Notes where in the statement the token leaves us. False if nothing may be lifted.
  bool follow(const Token& token, const Token& next) {
    depth_ += token.kind == TokenKind::LeftParen ? 1 : token.kind == TokenKind::RightParen ? -1 : 0;
    if (token.kind != TokenKind::Word) {
      return token.kind != TokenKind::Parameter;
    }
    const Keyword word = token.keyword;
    if (depth_ == 0) {
      if (word == "VALUES" && verb_ == "INSERT") {
        clause_ = Clause::Values;
      } else if (word == "WHERE" || (word == "SET" && verb_ == "UPDATE")) {
        clause_ = Clause::Conditions;
      } else if (word == "ORDER" || word == "LIMIT" || clause_ == Clause::Values) {
        clause_ = Clause::Other;
      }
    }
    const bool aggregates = next.kind == TokenKind::LeftParen && find_aggregate(token.text);
    return !aggregates && word != "SELECT" && word != "GROUP" && word != "DISTINCT";
  }

  const std::string_view sql_;
  Lexer lexer_;
  Lifted& lifted_;
  Keyword verb_;
  std::size_t copied_ = 0;
  Clause clause_ = Clause::Other;
  int depth_ = 0;
};

}  // namespace

bool lift_literals(std::string_view sql, Lifted& lifted) {
  try {
    return Lifter(sql, lifted).run();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace ostraca::sql
