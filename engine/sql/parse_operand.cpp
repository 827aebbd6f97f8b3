#include <utility>

#include "sql/grammar.h"

namespace ostraca::sql {
namespace {

using ast::ExprKind;

ast::Expr make_call(std::string name, std::size_t position) {
  ast::Expr call = make_node(ExprKind::Call, position);
  call.name = std::move(name);
  return call;
}

ast::Expr parse_literal_node(TokenStream& tokens) {
  ast::Expr node = make_node(ExprKind::Literal, tokens.position());
  node.literal = parse_literal(tokens);
  return node;
}

ast::Expr parse_parameter(TokenStream& tokens) {
  ast::Expr node = make_node(ExprKind::Parameter, tokens.position());
  node.parameter = tokens.take_parameter();
  return node;
}

ast::Expr parse_parenthesized(TokenStream& tokens) {
  const std::size_t position = tokens.position();
  tokens.advance();
  ast::Expr inner = parse_expression(tokens);
  if (tokens.at(TokenKind::Comma)) {
    fail_unsupported("a row value", position);
  }
  tokens.expect(TokenKind::RightParen);
  return inner;
}

ast::Expr parse_case(TokenStream& tokens) {
  ast::Expr node = make_node(ExprKind::Case, tokens.position());
  tokens.advance();
  if (!tokens.at("WHEN")) {
    node.kind = ExprKind::SimpleCase;
    add_argument(node, parse_expression(tokens));
  }
  do {
    tokens.expect("WHEN");
    add_argument(node, parse_expression(tokens));
    tokens.expect("THEN");
    add_argument(node, parse_expression(tokens));
  } while (tokens.at("WHEN"));
  add_argument(node, tokens.accept("ELSE") ? parse_expression(tokens)
                                           : make_node(ExprKind::Literal, tokens.position()));
  tokens.expect("END");
  return node;
}

/// `x AS type`, inside the parentheses of CAST.
ast::Expr parse_cast(TokenStream& tokens, std::size_t position) {
  ast::Expr operand = parse_expression(tokens);
  tokens.expect("AS");
  return make_cast(std::move(operand), parse_type(tokens), position);
}

/// `unit FROM x`, inside the parentheses of EXTRACT.
ast::Expr parse_extract(TokenStream& tokens, std::size_t position) {
  ast::Expr unit = make_node(ExprKind::Literal, tokens.position());
  if (tokens.at(TokenKind::Text)) {
    unit.literal = parse_literal(tokens);
  } else {
    unit.literal = tokens.expect_name("a unit such as YEAR").text;
  }
  tokens.expect("FROM");
  ast::Expr call = make_call("date_part", position);
  add_argument(call, std::move(unit));
  add_argument(call, parse_expression(tokens));
  return call;
}

/// What stands inside the parentheses of an ordinary call.
ast::Expr parse_arguments(TokenStream& tokens, ast::Name name, Keyword keyword) {
  ast::Expr call = make_call(std::move(name.text), name.position);
  call.star = tokens.accept(TokenKind::Star);
  if (call.star || tokens.at(TokenKind::RightParen)) {
    return call;
  }
  call.distinct = !tokens.accept("ALL") && tokens.accept("DISTINCT");
  do {
    add_argument(call, parse_expression(tokens));
  } while (tokens.accept(TokenKind::Comma));

  if (keyword == "SUBSTRING" && call.args.size() == 1 && tokens.accept("FROM")) {
    add_argument(call, parse_expression(tokens));
    if (tokens.accept("FOR")) {
      add_argument(call, parse_expression(tokens));
    }
  }
  return call;
}

/// Starts after the opening parenthesis.
ast::Expr parse_call(TokenStream& tokens, ast::Name name, Keyword keyword) {
  ast::Expr node;
  if (keyword == "CAST") {
    node = parse_cast(tokens, name.position);
  } else if (keyword == "EXTRACT") {
    node = parse_extract(tokens, name.position);
  } else {
    node = parse_arguments(tokens, std::move(name), keyword);
  }
  if (tokens.at("ORDER") && tokens.peek().keyword == "BY") {
    fail_unsupported("ORDER BY inside a call", tokens.position());
  }
  if (tokens.at("FROM") && spells(node.name, "TRIM")) {
    fail_unsupported("TRIM with FROM", tokens.position());
  }
  tokens.expect(TokenKind::RightParen);
  return node;
}

/// A column, a call or a typed literal.
ast::Expr parse_named(TokenStream& tokens) {
  const Keyword keyword = tokens.current().keyword;
  ast::Name name = tokens.expect_name("a name");
  if (tokens.accept(TokenKind::LeftParen)) {
    return parse_call(tokens, std::move(name), keyword);
  }
  if (tokens.at(TokenKind::Text) && (keyword == "DATE" || keyword == "TIMESTAMP")) {
    const DataType type{keyword == "DATE" ? Type::Date : Type::Timestamp};
    return make_cast(parse_literal_node(tokens), type, name.position);
  }
  // No column is followed by a literal, but words such as INTERVAL are.
  if (tokens.at(TokenKind::Text) || tokens.at(TokenKind::Parameter) ||
      is_number(tokens.current())) {
    tokens.refuse_unsupported(Place::Operand, name.position);
  }

  ast::Expr column = make_node(ExprKind::Column, name.position);
  column.name = std::move(name.text);
  if (tokens.accept(TokenKind::Dot)) {
    column.qualifier = std::exchange(column.name, parse_column_name(tokens).text);
  }
  return column;
}

}  // namespace

ast::Expr parse_operand(TokenStream& tokens) {
  if (at_literal(tokens)) {
    return parse_literal_node(tokens);
  }
  if (tokens.at_name()) {
    return parse_named(tokens);
  }
  if (tokens.at(TokenKind::Parameter)) {
    return parse_parameter(tokens);
  }
  if (tokens.at(TokenKind::LeftParen)) {
    return parse_parenthesized(tokens);
  }
  if (tokens.at("CASE")) {
    return parse_case(tokens);
  }
  const std::size_t position = tokens.position();
  if (tokens.accept("CURRENT_DATE")) {
    return make_call("current_date", position);
  }
  if (tokens.accept("CURRENT_TIMESTAMP")) {
    if (tokens.accept(TokenKind::LeftParen)) {
      tokens.expect(TokenKind::RightParen);
    }
    return make_call("current_timestamp", position);
  }
  tokens.fail_expected("an expression", Place::Operand);
}

}  // namespace ostraca::sql
