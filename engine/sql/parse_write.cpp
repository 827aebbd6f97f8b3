#include <utility>

#include "sql/grammar.h"

namespace ostraca::sql {
namespace {

/// As `TokenStream::expect`, but names the forms of a write that are not supported.
void expect_in_write(TokenStream& tokens, Keyword keyword) {
  if (!tokens.accept(keyword)) {
    tokens.fail_expected(keyword.spelling(), Place::Write);
  }
}

ast::Expr parse_value(TokenStream& tokens) {
  const std::size_t position = tokens.position();
  if (tokens.accept("DEFAULT")) {
    return make_node(ast::ExprKind::Default, position);
  }
  return parse_expression(tokens);
}

void parse_rows(TokenStream& tokens, ast::Insert& insert) {
  // Rows are nearly always as wide as the one before, so each needs one allocation.
  std::size_t width = insert.columns.size();
  do {
    insert.rows.push_back(parse_list_in_parens(tokens, parse_value, width));
    width = insert.rows.back().size();
  } while (tokens.accept(TokenKind::Comma));
}

ast::Assignment parse_assignment(TokenStream& tokens) {
  if (tokens.at(TokenKind::LeftParen)) {
    fail_unsupported("a row value", tokens.position());
  }
  ast::Name column = parse_column_name(tokens);
  tokens.expect(TokenKind::Equal);
  return {std::move(column), parse_expression(tokens)};
}

/// The end that UPDATE and DELETE share.
std::optional<ast::Expr> accept_where(TokenStream& tokens) {
  std::optional<ast::Expr> where = accept_clause(tokens, "WHERE");
  if (tokens.at(TokenKind::Word)) {
    tokens.refuse_unsupported(Place::Write);
  }
  return where;
}

}  // namespace

ast::Insert parse_insert(TokenStream& tokens) {
  ast::Insert insert;
  expect_in_write(tokens, "INTO");
  insert.table = parse_table_name(tokens);
  if (tokens.at(TokenKind::LeftParen) && tokens.peek().keyword != "SELECT") {
    insert.columns = parse_column_names(tokens);
  }
  if (tokens.accept("VALUES")) {
    parse_rows(tokens, insert);
  } else if (tokens.at("SELECT")) {
    insert.select = parse_select(tokens);
  } else if (insert.columns.empty() && tokens.accept("DEFAULT")) {
    tokens.expect("VALUES");
  } else {
    tokens.fail_expected("VALUES or SELECT", Place::Write);
  }
  return insert;
}

ast::Update parse_update(TokenStream& tokens) {
  if (tokens.at("OR")) {
    tokens.refuse_unsupported(Place::Write);
  }
  ast::Update update;
  update.table = parse_table_name(tokens);
  expect_in_write(tokens, "SET");
  update.assignments = parse_list(tokens, parse_assignment);
  update.where = accept_where(tokens);
  return update;
}

ast::Delete parse_delete(TokenStream& tokens) {
  tokens.expect("FROM");
  return {parse_table_name(tokens), accept_where(tokens)};
}

}  // namespace ostraca::sql
