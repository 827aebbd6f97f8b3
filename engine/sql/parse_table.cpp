#include <utility>

#include "sql/grammar.h"

namespace ostraca::sql {
namespace {

std::optional<ast::Name> accept_constraint_name(TokenStream& tokens) {
  if (!tokens.accept("CONSTRAINT")) {
    return std::nullopt;
  }
  return tokens.expect_name("a constraint name");
}

bool at_key(const TokenStream& tokens) {
  return tokens.at("PRIMARY") || tokens.at("UNIQUE");
}

/// Consumes PRIMARY KEY or UNIQUE, and adds the key, as yet without columns, to the table.
ast::KeyConstraint& parse_key(TokenStream& tokens, ast::CreateTable& table,
                              std::optional<ast::Name> name) {
  ast::KeyConstraint key{std::move(name), {}};
  if (tokens.accept("UNIQUE")) {
    return table.unique_keys.emplace_back(std::move(key));
  }
  if (table.primary_key) {
    throw Error(ErrorCode::Schema, "a table has at most one PRIMARY KEY", tokens.position());
  }
  tokens.expect("PRIMARY");
  tokens.expect("KEY");
  return table.primary_key.emplace(std::move(key));
}

void add_key_column(ast::KeyConstraint& key, ast::IndexColumn column) {
  if (column.descending) {
    fail_unsupported("DESC in PRIMARY KEY or UNIQUE", column.name.position);
  }
  key.columns.push_back(std::move(column.name));
}

void parse_default(TokenStream& tokens, ast::ColumnDefinition& column) {
  const std::size_t begin = tokens.position();
  column.default_value = parse_expression(tokens);
  column.default_text = tokens.text_since(begin);
}

void parse_column(TokenStream& tokens, ast::CreateTable& table) {
  check_room_for_column(tokens, table.columns.size());
  ast::ColumnDefinition& column = table.columns.emplace_back();
  column.name = parse_column_name(tokens);
  column.spelled_integer = tokens.at("INTEGER");
  column.type = parse_type(tokens);

  bool nullable = false;
  while (true) {
    std::optional<ast::Name> constraint = accept_constraint_name(tokens);
    if (at_key(tokens)) {
      ast::KeyConstraint& key = parse_key(tokens, table, std::move(constraint));
      add_key_column(key, {column.name, accept_descending(tokens)});
    } else if (tokens.accept("NOT")) {
      tokens.expect("NULL");
      column.not_null = true;
    } else if (tokens.accept("NULL")) {
      nullable = true;
    } else if (!column.default_value && tokens.accept("DEFAULT")) {
      parse_default(tokens, column);
    } else if (tokens.accept("AUTO_INCREMENT") || tokens.accept("AUTOINCREMENT")) {
      column.auto_increment = true;
    } else if (tokens.at("AS")) {
      fail_unsupported("a generated column", tokens.position());
    } else if (constraint) {
      tokens.fail_expected("a constraint");
    } else {
      break;
    }
  }
  if (nullable && column.not_null) {
    throw Error(ErrorCode::Schema, "a column cannot be both NULL and NOT NULL",
                column.name.position);
  }
}

void parse_table_element(TokenStream& tokens, ast::CreateTable& table) {
  std::optional<ast::Name> constraint = accept_constraint_name(tokens);
  tokens.refuse_unsupported(Place::TableElement);
  if (at_key(tokens)) {
    ast::KeyConstraint& key = parse_key(tokens, table, std::move(constraint));
    for (ast::IndexColumn& column : parse_index_columns(tokens)) {
      add_key_column(key, std::move(column));
    }
  } else if (constraint) {
    tokens.fail_expected("PRIMARY KEY or UNIQUE");
  } else {
    parse_column(tokens, table);
  }
}

ast::Option parse_option(TokenStream& tokens) {
  ast::Name name = tokens.expect_name("an option name");
  tokens.expect(TokenKind::Equal);
  return {std::move(name), parse_literal(tokens)};
}

/// Starts after SHARD.
ast::ShardBy parse_shard_by(TokenStream& tokens) {
  ast::ShardBy shard_by;
  tokens.expect("BY");
  if (tokens.accept("HASH")) {
    shard_by.columns = parse_column_names(tokens);
    return shard_by;
  }
  if (!tokens.accept("GENE")) {
    tokens.fail_expected("HASH or GENE", Place::Placement);
  }
  shard_by.method = ast::ShardMethod::Gene;
  shard_by.columns = parse_column_names(tokens);
  if (shard_by.columns.size() > 1) {
    throw Error(ErrorCode::Syntax, "SHARD BY GENE takes one column", shard_by.columns[1].position);
  }
  if (tokens.accept("WITH")) {
    shard_by.options = parse_list_in_parens(tokens, parse_option);
  }
  return shard_by;
}

}  // namespace

ast::CreateTable parse_create_table(TokenStream& tokens) {
  ast::CreateTable table;
  table.if_not_exists = accept_if_not_exists(tokens);
  table.name = parse_table_name(tokens);
  if (tokens.at("AS")) {
    fail_unsupported("CREATE TABLE AS", tokens.position());
  }
  tokens.expect(TokenKind::LeftParen);
  do {
    parse_table_element(tokens, table);
  } while (tokens.accept(TokenKind::Comma));
  tokens.expect(TokenKind::RightParen);
  if (table.columns.empty()) {
    throw Error(ErrorCode::Schema, "a table needs at least one column", table.name.position);
  }
  if (tokens.accept("SHARD")) {
    table.shard_by = parse_shard_by(tokens);
  }
  return table;
}

}  // namespace ostraca::sql
