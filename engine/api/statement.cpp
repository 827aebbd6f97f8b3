#include "ostraca/statement.h"

#include "api/context.h"
#include "sql/parser.h"
#include "types/convert.h"

namespace ostraca {
namespace api {

class SharedStatement {
 public:
  SharedStatement(std::shared_ptr<sql::Engine> engine, std::string_view sql)
      : engine_(std::move(engine)), script_(std::make_shared<sql::ast::Script>(sql::parse(sql))) {}

  const sql::ast::Script& script() const { return *script_; }

  const std::shared_ptr<Pool>& this_threads_pool() {
    Stripe& stripe = stripes_[storage::this_threads_stripe()];
    if (!stripe.is_ready.load(std::memory_order_acquire)) [[unlikely]] {
      const std::lock_guard lock(mutex_);
      if (!stripe.pool) {
        stripe.pool = std::make_shared<Pool>(engine_, script_);
        stripe.is_ready.store(true, std::memory_order_release);
      }
    }
    return stripe.pool;
  }

 private:
  struct Stripe {
    std::atomic<bool> is_ready = false;
    std::shared_ptr<Pool> pool;
  };

  const std::shared_ptr<sql::Engine> engine_;
  const std::shared_ptr<const sql::ast::Script> script_;
  std::mutex mutex_;
  std::array<Stripe, storage::kStripes> stripes_;
};

}  // namespace api

Statement::Statement(std::shared_ptr<api::Context> context, std::string_view sql)
    : context_(std::move(context)),
      statement_(std::make_shared<api::SharedStatement>(context_->engine(), sql)) {}

api::SharedStatement& Statement::shared() const {
  if (!statement_) {
    fail(ErrorCode::Misuse, "the statement was moved away");
  }
  return *statement_;
}

Result Statement::run(api::Context* context, Arguments arguments) const {
  const std::shared_ptr<api::Pool>& pool = shared().this_threads_pool();
  return api::Pool::run(pool, *context, arguments);
}

std::size_t Statement::parameter_count() const {
  return shared().script().parameter_count;
}

std::optional<std::size_t> statement_length(std::string_view text) {
  return sql::statement_length(text);
}

bool is_blank(std::string_view text) {
  sql::Lexer lexer(text);
  sql::TokenKind kind = sql::TokenKind::Semicolon;
  while (kind == sql::TokenKind::Semicolon) {
    kind = lexer.next().kind;
  }
  return kind == sql::TokenKind::End;
}

std::string quote_name(std::string_view name) {
  return sql::spell(name);
}

std::string quote_value(ValueView value) {
  check_input(value);
  return quote_literal(value);
}

}  // namespace ostraca
