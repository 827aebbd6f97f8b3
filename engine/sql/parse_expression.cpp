#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sql/grammar.h"
#include "types/limits.h"

namespace ostraca::sql {
namespace {

using ast::ExprKind;

/// From the loosest to the tightest. As in SQLite, except that `||` is looser than arithmetic, as
/// in PostgreSQL: with strict types, nothing else gives `'n' || 1 + 2` a meaning.
enum class Precedence : std::uint8_t {
  None,
  Or,
  And,
  Not,
  Equality,
  Ordering,
  Concat,
  Sum,
  Product,
  Sign,
  Cast,
};

/// What a token means after an operand.
struct Infix {
  Precedence precedence = Precedence::None;
  std::optional<Op> op = {};  ///< Absent when the operator has a grammar of its own.
};

ast::Expr parse_tighter_than(TokenStream& tokens, Precedence floor);

bool is_negatable(Keyword keyword) {
  return keyword == "IN" || keyword == "BETWEEN" || keyword == "LIKE" || keyword == "ILIKE";
}

Infix find_word_infix(const TokenStream& tokens) {
  if (tokens.at("AND")) {
    return {Precedence::And, Op::And};
  }
  if (tokens.at("OR")) {
    return {Precedence::Or, Op::Or};
  }
  // Looking past NOT leaves it to the column definition in DEFAULT 0 NOT NULL.
  const Keyword keyword = tokens.at("NOT") ? tokens.peek().keyword : tokens.current().keyword;
  if (is_negatable(keyword) || tokens.at("IS") || tokens.at("ISNULL") || tokens.at("NOTNULL")) {
    return {Precedence::Equality};
  }
  return {};
}

Infix find_infix(const TokenStream& tokens) {
  switch (tokens.current().kind) {
    case TokenKind::Word:
      return find_word_infix(tokens);
    case TokenKind::Equal:
      return {Precedence::Equality, Op::Equal};
    case TokenKind::NotEqual:
      return {Precedence::Equality, Op::NotEqual};
    case TokenKind::Less:
      return {Precedence::Ordering, Op::Less};
    case TokenKind::LessEqual:
      return {Precedence::Ordering, Op::LessEqual};
    case TokenKind::Greater:
      return {Precedence::Ordering, Op::Greater};
    case TokenKind::GreaterEqual:
      return {Precedence::Ordering, Op::GreaterEqual};
    case TokenKind::Concat:
      return {Precedence::Concat, Op::Concat};
    case TokenKind::Plus:
      return {Precedence::Sum, Op::Add};
    case TokenKind::Minus:
      return {Precedence::Sum, Op::Subtract};
    case TokenKind::Star:
      return {Precedence::Product, Op::Multiply};
    case TokenKind::Slash:
      return {Precedence::Product, Op::Divide};
    case TokenKind::Percent:
      return {Precedence::Product, Op::Modulo};
    case TokenKind::DoubleColon:
      return {Precedence::Cast};
    default:
      return {};
  }
}

/// Makes `operand` the first argument of a new operator, which takes its place.
void wrap(ast::Expr& operand, Op op, std::size_t position) {
  ast::Expr node = make_node(ExprKind::Operator, position);
  node.op = op;
  node.args.reserve(2);
  add_argument(node, std::move(operand));
  operand = std::move(node);
}

/// AND and OR gather their operands in one node, so that a chain of any length stays shallow.
void apply_binary(ast::Expr& left, Op op, ast::Expr right, std::size_t position) {
  const bool gathers = op == Op::And || op == Op::Or;
  if (!gathers || left.op != op) {
    wrap(left, op, position);
  }
  if (gathers && right.op == op) {
    for (ast::Expr& argument : right.args) {
      add_argument(left, std::move(argument));
    }
  } else {
    add_argument(left, std::move(right));
  }
}

void parse_comparand(TokenStream& tokens, ast::Expr& predicate) {
  add_argument(predicate, parse_tighter_than(tokens, Precedence::Equality));
}

/// Starts after IS, and tells whether the result must be negated.
bool parse_is(TokenStream& tokens, ast::Expr& left, std::size_t position) {
  bool negated = tokens.accept("NOT");
  if (tokens.accept("NULL") || tokens.accept("UNKNOWN")) {
    wrap(left, Op::IsNull, position);
    return negated;
  }
  if (tokens.accept("DISTINCT")) {
    tokens.expect("FROM");
    negated = !negated;
  }
  wrap(left, Op::NotDistinct, position);
  parse_comparand(tokens, left);
  return negated;
}

void parse_in(TokenStream& tokens, ast::Expr& left, std::size_t position) {
  wrap(left, Op::In, position);
  tokens.expect(TokenKind::LeftParen);
  if (!tokens.at(TokenKind::RightParen)) {
    do {
      add_argument(left, parse_expression(tokens));
    } while (tokens.accept(TokenKind::Comma));
  }
  tokens.expect(TokenKind::RightParen);
}

void parse_between(TokenStream& tokens, ast::Expr& left, std::size_t position) {
  ast::Expr node = make_node(ExprKind::Between, position);
  node.args.reserve(3);
  add_argument(node, std::move(left));
  parse_comparand(tokens, node);
  tokens.expect("AND");
  parse_comparand(tokens, node);
  left = std::move(node);
}

void parse_like(TokenStream& tokens, ast::Expr& left, Op op, std::size_t position) {
  wrap(left, op, position);
  parse_comparand(tokens, left);
  if (tokens.accept("ESCAPE")) {
    parse_comparand(tokens, left);
  }
}

/// Replaces `left` with the test of it that follows.
void parse_predicate(TokenStream& tokens, ast::Expr& left) {
  const std::size_t position = tokens.position();
  bool negated = tokens.accept("NOT");
  const Keyword keyword = tokens.current().keyword;
  tokens.advance();
  if (keyword == "IS") {
    negated = parse_is(tokens, left, position);
  } else if (keyword == "IN") {
    parse_in(tokens, left, position);
  } else if (keyword == "BETWEEN") {
    parse_between(tokens, left, position);
  } else if (keyword == "LIKE" || keyword == "ILIKE") {
    parse_like(tokens, left, keyword == "LIKE" ? Op::Like : Op::ILike, position);
  } else {
    wrap(left, Op::IsNull, position);
    negated = keyword == "NOTNULL";
  }
  if (negated) {
    wrap(left, Op::Not, position);
  }
}

ast::Expr parse_prefix_operator(TokenStream& tokens, Op op, Precedence precedence) {
  const std::size_t position = tokens.position();
  tokens.advance();
  ast::Expr operand = parse_tighter_than(tokens, precedence);
  wrap(operand, op, position);
  return operand;
}

ast::Expr parse_prefixed(TokenStream& tokens) {
  if (tokens.at("NOT")) {
    return parse_prefix_operator(tokens, Op::Not, Precedence::Not);
  }
  if (tokens.at(TokenKind::Minus) && !at_literal(tokens)) {
    return parse_prefix_operator(tokens, Op::Negate, Precedence::Sign);
  }
  if (tokens.accept(TokenKind::Plus)) {
    return parse_tighter_than(tokens, Precedence::Sign);
  }
  return parse_operand(tokens);
}

/// Every cycle of the grammar passes through here, so one guard bounds the recursion.
ast::Expr parse_tighter_than(TokenStream& tokens, Precedence floor) {
  const TokenStream::Nesting nesting(tokens);
  ast::Expr left = parse_prefixed(tokens);
  for (Infix infix = find_infix(tokens); infix.precedence > floor; infix = find_infix(tokens)) {
    const std::size_t position = tokens.position();
    if (infix.op) {
      tokens.advance();
      apply_binary(left, *infix.op, parse_tighter_than(tokens, infix.precedence), position);
    } else if (tokens.accept(TokenKind::DoubleColon)) {
      left = make_cast(std::move(left), parse_type(tokens), position);
    } else {
      parse_predicate(tokens, left);
    }
  }
  return left;
}

}  // namespace

ast::Expr parse_expression(TokenStream& tokens) {
  return parse_tighter_than(tokens, Precedence::None);
}

std::optional<ast::Expr> accept_clause(TokenStream& tokens, Keyword keyword) {
  if (!tokens.accept(keyword)) {
    return std::nullopt;
  }
  return parse_expression(tokens);
}

ast::Expr make_node(ExprKind kind, std::size_t position) {
  ast::Expr node;
  node.kind = kind;
  node.position = static_cast<std::uint32_t>(position);
  return node;
}

ast::Expr make_cast(ast::Expr operand, const DataType& type, std::size_t position) {
  ast::Expr node = make_node(ExprKind::Cast, position);
  node.type = type;
  add_argument(node, std::move(operand));
  return node;
}

void add_argument(ast::Expr& parent, ast::Expr&& argument) {
  if (argument.height >= kMaxExpressionHeight) {
    throw Error(ErrorCode::Limit,
                fmt::format("an expression is more than {} operators deep", kMaxExpressionHeight),
                parent.position);
  }
  parent.height = std::max(parent.height, argument.height + 1);
  parent.args.push_back(std::move(argument));
}

}  // namespace ostraca::sql
