#include "sql/parser.h"

#include <initializer_list>
#include <utility>

#include "sql/grammar.h"

namespace ostraca::sql {
namespace {

ast::Explain parse_explain(TokenStream& tokens) {
  if (!tokens.accept("EXPLAIN")) {
    return ast::Explain::None;
  }
  if (tokens.accept("ANALYZE")) {
    return ast::Explain::Analyze;
  }
  tokens.accept("QUERY", "PLAN");
  return ast::Explain::Plan;
}

/// Consumes the first of the words that is there, if any.
void skip_one_of(TokenStream& tokens, std::initializer_list<Keyword> words) {
  for (const Keyword word : words) {
    if (tokens.accept(word)) {
      return;
    }
  }
}

void skip_transaction_word(TokenStream& tokens) {
  skip_one_of(tokens, {"TRANSACTION", "WORK"});
}

ast::Begin parse_access_mode(TokenStream& tokens) {
  if (!tokens.accept("READ") || tokens.accept("WRITE")) {
    return {};
  }
  tokens.expect("ONLY");
  return {.read_only = true};
}

std::optional<ast::Statement> accept_transaction_control(TokenStream& tokens) {
  if (tokens.accept("BEGIN")) {
    // SQLite's locking modes mean nothing to transactions that take no locks.
    skip_one_of(tokens, {"DEFERRED", "IMMEDIATE", "EXCLUSIVE"});
    skip_transaction_word(tokens);
    return parse_access_mode(tokens);
  }
  if (tokens.accept("START")) {
    tokens.expect("TRANSACTION");
    return parse_access_mode(tokens);
  }
  if (tokens.accept("COMMIT") || tokens.accept("END")) {
    skip_transaction_word(tokens);
    return ast::Commit{};
  }
  if (tokens.accept("ROLLBACK")) {
    skip_transaction_word(tokens);
    if (spells(tokens.current().text, "TO")) {
      fail_unsupported("ROLLBACK TO SAVEPOINT", tokens.position());
    }
    return ast::Rollback{};
  }
  return std::nullopt;
}

std::optional<ast::Name> accept_name(TokenStream& tokens) {
  if (!tokens.at_name()) {
    return std::nullopt;
  }
  return tokens.expect_name("a name");
}

std::optional<ast::Statement> accept_maintenance(TokenStream& tokens) {
  if (tokens.accept("VERIFY")) {
    return ast::Verify{accept_name(tokens)};
  }
  if (tokens.accept("REINDEX")) {
    return ast::Reindex{accept_name(tokens)};
  }
  if (tokens.accept("CHECKPOINT")) {
    return ast::Checkpoint{};
  }
  if (tokens.accept("CANCEL")) {
    tokens.expect("JOB");
    return ast::CancelJob{tokens.expect_name("a job name")};
  }
  return std::nullopt;
}

ast::Statement parse_statement(TokenStream& tokens) {
  if (tokens.at("SELECT")) {
    return parse_select(tokens);
  }
  if (tokens.accept("INSERT")) {
    return parse_insert(tokens);
  }
  if (tokens.accept("UPDATE")) {
    return parse_update(tokens);
  }
  if (tokens.accept("DELETE")) {
    return parse_delete(tokens);
  }
  if (tokens.accept("CREATE")) {
    return parse_create(tokens);
  }
  if (tokens.accept("DROP")) {
    return parse_drop(tokens);
  }
  if (auto statement = accept_transaction_control(tokens)) {
    return std::move(*statement);
  }
  if (auto statement = accept_maintenance(tokens)) {
    return std::move(*statement);
  }
  tokens.fail_expected("a statement", Place::Statement);
}

/// Tells whether there were any.
bool skip_semicolons(TokenStream& tokens) {
  const bool found = tokens.at(TokenKind::Semicolon);
  while (tokens.at(TokenKind::Semicolon)) {
    tokens.advance();
  }
  return found;
}

void expect_end(TokenStream& tokens) {
  const bool terminated = skip_semicolons(tokens);
  if (tokens.at(TokenKind::End)) {
    return;
  }
  if (terminated && !tokens.at(TokenKind::Unterminated)) {
    throw Error(ErrorCode::Syntax, "expected one statement but found a second statement",
                tokens.position());
  }
  tokens.fail_expected("the end of the statement");
}

}  // namespace

ast::Script parse(std::string_view sql) {
  TokenStream tokens(sql);
  skip_semicolons(tokens);
  if (tokens.at(TokenKind::End)) {
    return {};
  }
  const ast::Explain explain = parse_explain(tokens);
  ast::Script script{parse_statement(tokens), explain, tokens.parameter_count()};
  expect_end(tokens);
  return script;
}

}  // namespace ostraca::sql
