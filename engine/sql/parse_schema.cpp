#include <limits>
#include <utility>

#include "sql/grammar.h"

namespace ostraca::sql {
namespace {

ast::IndexColumn parse_index_column(TokenStream& tokens) {
  const std::size_t begin = tokens.position();
  ast::Expr key = parse_expression(tokens);
  if (key.kind != ast::ExprKind::Column || !key.qualifier.empty()) {
    fail_unsupported("an expression index", begin);
  }
  return {{std::move(key.name), key.position}, accept_descending(tokens)};
}

ast::IndexKind parse_index_kind(TokenStream& tokens, bool unique) {
  if (tokens.accept("LOCAL")) {
    return ast::IndexKind::Local;
  }
  if (tokens.accept("GLOBAL")) {
    return ast::IndexKind::Global;
  }
  if (unique && tokens.at("BITMAP")) {
    throw Error(ErrorCode::Syntax, "a bitmap index cannot be UNIQUE", tokens.position());
  }
  if (tokens.accept("BITMAP")) {
    return ast::IndexKind::Bitmap;
  }
  return ast::IndexKind::Unspecified;
}

void parse_index_hashing(TokenStream& tokens, ast::CreateIndex& index) {
  tokens.expect("USING");
  tokens.expect("HASH");
  index.hash_columns = parse_column_names(tokens);
  if (tokens.accept("BUCKETS")) {
    index.buckets =
        tokens.expect_integer("a bucket count", 1, std::numeric_limits<std::uint32_t>::max());
  }
}

ast::CreateIndex parse_create_index(TokenStream& tokens) {
  ast::CreateIndex index;
  index.unique = tokens.accept("UNIQUE");
  const bool sharding = tokens.accept("SHARDING");
  if (sharding && !tokens.at("GLOBAL")) {
    tokens.fail_expected("GLOBAL");
  }
  index.kind = parse_index_kind(tokens, index.unique);
  tokens.expect("INDEX");
  index.if_not_exists = accept_if_not_exists(tokens);
  index.name = tokens.expect_name("an index name");
  tokens.expect("ON");
  index.table = parse_table_name(tokens);
  index.columns = parse_index_columns(tokens);
  if (index.kind == ast::IndexKind::Bitmap && tokens.at("INCLUDE")) {
    throw Error(ErrorCode::Syntax, "a bitmap index takes no INCLUDE", tokens.position());
  }
  if (tokens.accept("INCLUDE")) {
    index.include = parse_column_names(tokens);
  }
  if (sharding) {
    parse_index_hashing(tokens, index);
  }
  if (tokens.at("WHERE")) {
    fail_unsupported("a partial index", tokens.position());
  }
  return index;
}

/// Starts after CREATE MATERIALIZED.
ast::CreateView parse_create_view(TokenStream& tokens) {
  ast::CreateView view;
  tokens.expect("VIEW");
  view.if_not_exists = accept_if_not_exists(tokens);
  view.name = tokens.expect_name("a view name");
  if (tokens.at(TokenKind::LeftParen)) {
    fail_unsupported("a column list on a view", tokens.position());
  }
  tokens.expect("AS");
  if (!tokens.at("SELECT")) {
    tokens.fail_expected("SELECT", Place::Statement);
  }
  const std::size_t begin = tokens.position();
  view.select = parse_select(tokens);
  view.select_text = tokens.text_since(begin);
  return view;
}

ast::ObjectKind parse_object_kind(TokenStream& tokens) {
  if (tokens.accept("TABLE")) {
    return ast::ObjectKind::Table;
  }
  if (tokens.accept("INDEX")) {
    return ast::ObjectKind::Index;
  }
  if (!tokens.accept("MATERIALIZED") && !tokens.at("VIEW")) {
    tokens.fail_expected("TABLE, INDEX or VIEW", Place::Object);
  }
  tokens.expect("VIEW");
  return ast::ObjectKind::View;
}

}  // namespace

ast::Statement parse_create(TokenStream& tokens) {
  if (tokens.accept("TABLE")) {
    return parse_create_table(tokens);
  }
  if (tokens.accept("MATERIALIZED")) {
    return parse_create_view(tokens);
  }
  if (tokens.at("INDEX") || tokens.at("UNIQUE") || tokens.at("LOCAL") || tokens.at("GLOBAL") ||
      tokens.at("BITMAP") || tokens.at("SHARDING")) {
    return parse_create_index(tokens);
  }
  tokens.fail_expected("TABLE, INDEX or MATERIALIZED VIEW", Place::Object);
}

ast::Drop parse_drop(TokenStream& tokens) {
  ast::Drop drop;
  drop.kind = parse_object_kind(tokens);
  drop.if_exists = tokens.accept("IF", "EXISTS");
  drop.name = tokens.expect_name("a name");
  drop.cascade = !tokens.accept("RESTRICT") && tokens.accept("CASCADE");
  return drop;
}

bool accept_if_not_exists(TokenStream& tokens) {
  if (!tokens.accept("IF", "NOT")) {
    return false;
  }
  tokens.expect("EXISTS");
  return true;
}

std::vector<ast::IndexColumn> parse_index_columns(TokenStream& tokens) {
  return parse_list_in_parens(tokens, parse_index_column);
}

}  // namespace ostraca::sql
