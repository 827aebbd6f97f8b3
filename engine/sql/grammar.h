#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sql/ast.h"
#include "sql/token_stream.h"

// The rules that the parser's files share. A `parse_` function consumes its construct or throws;
// an `accept_` function consumes nothing when its construct is absent.
namespace ostraca::sql {

// parse_literal.cpp

bool is_number(const Token& token);
/// A number, text, blob, TRUE, FALSE or NULL. A number may have a minus sign.
bool at_literal(const TokenStream& tokens);
Value parse_literal(TokenStream& tokens);
Value read_literal(const Token& token, bool negative = false);

// parse_type.cpp

DataType parse_type(TokenStream& tokens);

// parse_operand.cpp

/// An expression with no operator outside its parentheses.
ast::Expr parse_operand(TokenStream& tokens);

// parse_expression.cpp

ast::Expr parse_expression(TokenStream& tokens);
/// The expression after `keyword`, as in a WHERE clause.
std::optional<ast::Expr> accept_clause(TokenStream& tokens, Keyword keyword);
ast::Expr make_node(ast::ExprKind kind, std::size_t position);
ast::Expr make_cast(ast::Expr operand, const DataType& type, std::size_t position);
/// The one way that a tree grows, so that its height is always known and bounded.
void add_argument(ast::Expr& parent, ast::Expr&& argument);

// parse_query.cpp

ast::Select parse_select(TokenStream& tokens);
ast::Name parse_table_name(TokenStream& tokens);
ast::Name parse_column_name(TokenStream& tokens);
/// Column names in parentheses.
std::vector<ast::Name> parse_column_names(TokenStream& tokens);
/// Consumes ASC or DESC if there is one, and tells whether it was DESC.
bool accept_descending(TokenStream& tokens);
/// Throws if a list that holds `count` columns has no room for another.
void check_room_for_column(const TokenStream& tokens, std::size_t count);

// parse_write.cpp; each starts after the statement's first word.

ast::Insert parse_insert(TokenStream& tokens);
ast::Update parse_update(TokenStream& tokens);
ast::Delete parse_delete(TokenStream& tokens);

// parse_table.cpp

/// Starts after CREATE TABLE.
ast::CreateTable parse_create_table(TokenStream& tokens);

// parse_schema.cpp

/// Starts after CREATE.
ast::Statement parse_create(TokenStream& tokens);
/// Starts after DROP.
ast::Drop parse_drop(TokenStream& tokens);
bool accept_if_not_exists(TokenStream& tokens);
/// Columns in parentheses, each with an optional direction.
std::vector<ast::IndexColumn> parse_index_columns(TokenStream& tokens);

/// From one to `kMaxColumns` items, separated by commas.
template <class Item>
std::vector<Item> parse_list(TokenStream& tokens, Item (*parse_item)(TokenStream&),
                             std::size_t expected_size = 1) {
  std::vector<Item> items;
  items.reserve(expected_size);
  do {
    check_room_for_column(tokens, items.size());
    items.push_back(parse_item(tokens));
  } while (tokens.accept(TokenKind::Comma));
  return items;
}

template <class Item>
std::vector<Item> parse_list_in_parens(TokenStream& tokens, Item (*parse_item)(TokenStream&),
                                       std::size_t expected_size = 1) {
  tokens.expect(TokenKind::LeftParen);
  std::vector<Item> items = parse_list(tokens, parse_item, expected_size);
  tokens.expect(TokenKind::RightParen);
  return items;
}

}  // namespace ostraca::sql
