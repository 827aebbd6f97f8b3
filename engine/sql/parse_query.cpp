#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sql/grammar.h"
#include "types/limits.h"

namespace ostraca::sql {
namespace {

bool can_follow_alias(const Token& token) {
  const Keyword word = token.keyword;
  return token.kind == TokenKind::End || token.kind == TokenKind::Semicolon ||
         token.kind == TokenKind::Comma || token.kind == TokenKind::RightParen || word == "FROM" ||
         word == "WHERE" || word == "GROUP" || word == "HAVING" || word == "ORDER" ||
         word == "LIMIT" || word == "OFFSET" || word == "AFTER" || word == "BEFORE";
}

/// A name without AS is an alias only when what follows fits. This keeps OFFSET, AFTER and LEFT
/// unreserved, and blames the right word in SELECT a FORM t.
bool at_bare_alias(const TokenStream& tokens) {
  if (!tokens.at_name()) {
    return false;
  }
  const Token next = tokens.peek();
  if (can_follow_alias(next)) {
    return true;
  }
  // Step over the alias in FROM t a JOIN u, so that the error names the join.
  return !tokens.unsupported_at(tokens.position(), Place::Clause) &&
         tokens.unsupported_at(next.position, Place::Clause);
}

std::optional<ast::Name> accept_alias(TokenStream& tokens) {
  if (tokens.accept("AS") || at_bare_alias(tokens)) {
    return tokens.expect_name("an alias");
  }
  return std::nullopt;
}

bool at_star(const TokenStream& tokens) {
  return tokens.at(TokenKind::Star) || (tokens.at_name() && tokens.peek().kind == TokenKind::Dot &&
                                        tokens.peek(2).kind == TokenKind::Star);
}

ast::Expr parse_star(TokenStream& tokens) {
  ast::Expr star = make_node(ast::ExprKind::Star, tokens.position());
  if (tokens.at_name()) {
    star.qualifier = tokens.expect_name("a table name").text;
    tokens.expect(TokenKind::Dot);
  }
  tokens.expect(TokenKind::Star);
  return star;
}

ast::SelectItem parse_select_item(TokenStream& tokens) {
  const std::size_t begin = tokens.position();
  const bool star = at_star(tokens);
  ast::SelectItem item;
  item.expr = star ? parse_star(tokens) : parse_expression(tokens);
  item.text = tokens.text_since(begin);
  if (!star) {
    item.alias = accept_alias(tokens);
  }
  return item;
}

ast::TableReference parse_from(TokenStream& tokens) {
  if (tokens.at(TokenKind::LeftParen)) {
    tokens.fail_expected("a table name", Place::Operand);
  }
  ast::TableReference table;
  table.name = parse_table_name(tokens);
  if (tokens.at(TokenKind::LeftParen)) {
    fail_unsupported("a table function", table.name.position);
  }
  table.alias = accept_alias(tokens);
  if (tokens.at(TokenKind::Comma)) {
    fail_unsupported("JOIN (more than one table in FROM)", tokens.position());
  }
  return table;
}

ast::OrderTerm parse_order_term(TokenStream& tokens) {
  return {parse_expression(tokens), accept_descending(tokens)};
}

void parse_limit(TokenStream& tokens, ast::Select& select) {
  if (tokens.accept("ALL")) {
    return;
  }
  select.limit = parse_expression(tokens);
  if (!select.offset && tokens.accept(TokenKind::Comma)) {
    select.offset = std::exchange(select.limit, parse_expression(tokens));
  }
}

/// LIMIT, OFFSET and the cursor, each at most once and in any order.
void parse_paging(TokenStream& tokens, ast::Select& select) {
  const std::uint32_t first_token = tokens.position();
  while (true) {
    const bool before = tokens.at("BEFORE");
    if (!select.limit && tokens.accept("LIMIT")) {
      parse_limit(tokens, select);
    } else if (!select.offset && tokens.accept("OFFSET")) {
      select.offset = parse_expression(tokens);
    } else if (!select.cursor && (tokens.accept("AFTER") || tokens.accept("BEFORE"))) {
      select.cursor = ast::Cursor{parse_expression(tokens), before};
    } else {
      break;
    }
  }
  select.paging = {std::min(first_token, tokens.consumed_end()), tokens.consumed_end()};
}

}  // namespace

ast::Select parse_select(TokenStream& tokens) {
  ast::Select select;
  tokens.expect("SELECT");
  select.distinct = !tokens.accept("ALL") && tokens.accept("DISTINCT");
  select.items = parse_list(tokens, parse_select_item);
  if (tokens.accept("FROM")) {
    select.from = parse_from(tokens);
  } else if (tokens.at("INTO")) {
    fail_unsupported("SELECT INTO", tokens.position());
  } else if (tokens.at_name() && tokens.current().keyword.is_none()) {
    tokens.fail_expected("FROM");
  }
  select.where = accept_clause(tokens, "WHERE");
  if (tokens.accept("GROUP")) {
    tokens.expect("BY");
    select.group_by = parse_list(tokens, parse_expression);
  }
  select.having = accept_clause(tokens, "HAVING");
  if (tokens.accept("ORDER")) {
    tokens.expect("BY");
    select.order_by = parse_list(tokens, parse_order_term);
  }
  parse_paging(tokens, select);
  return select;
}

ast::Name parse_table_name(TokenStream& tokens) {
  ast::Name name = tokens.expect_name("a table name");
  if (tokens.at(TokenKind::Dot)) {
    fail_unsupported("a schema before a table name", name.position);
  }
  return name;
}

ast::Name parse_column_name(TokenStream& tokens) {
  return tokens.expect_name("a column name");
}

std::vector<ast::Name> parse_column_names(TokenStream& tokens) {
  return parse_list_in_parens(tokens, parse_column_name);
}

bool accept_descending(TokenStream& tokens) {
  return !tokens.accept("ASC") && tokens.accept("DESC");
}

void check_room_for_column(const TokenStream& tokens, std::size_t count) {
  if (count >= kMaxColumns) {
    throw Error(ErrorCode::Limit, fmt::format("a list holds at most {} columns", kMaxColumns),
                tokens.position());
  }
}

}  // namespace ostraca::sql
