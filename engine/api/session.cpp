#include "ostraca/session.h"

#include "api/context.h"
#include "sql/lexer.h"

namespace ostraca {

const std::shared_ptr<api::Context>& Session::context() const {
  if (!context_) {
    fail(ErrorCode::Misuse, "the database or connection was moved away");
  }
  return context_;
}

Result Session::run(std::string_view sql, Arguments arguments) const {
  return context()->run(sql, arguments);
}

void Session::execute_script(std::string_view sql) const {
  for (std::size_t start = 0; start < sql.size();) {
    const std::string_view rest = sql.substr(start);
    const std::string_view statement =
        rest.substr(0, sql::statement_length(rest).value_or(rest.size()));
    try {
      execute(statement);
    } catch (const Error& error) {
      throw Error(error.code(), error.what(),
                  start + error.position().value_or(sql::Lexer(statement).next().position));
    }
    start += statement.size();
  }
}

Statement Session::prepare(std::string_view sql) const {
  return {context(), sql};
}

Table Session::table(std::string_view name) const {
  return {context(), name};
}

Connection& Connection::operator=(Connection&& other) noexcept {
  const Connection replaced(std::exchange(context_, std::exchange(other.context_, nullptr)));
  return *this;
}

Connection::~Connection() {
  if (context_) {
    context_->end();
  }
}

bool Connection::in_transaction() const {
  return context()->in_transaction();
}

void Connection::interrupt() const noexcept {
  if (context_) {
    context_->monitor()->interrupted = true;
  }
}

void Connection::on_progress(std::function<void(const Progress&)> report) {
  context()->monitor()->on_progress =
      [report = std::move(report)](std::string_view task, std::uint64_t done, std::uint64_t total) {
        if (report) {
          report({task, done, total});
        }
      };
}

void Connection::use_shortcuts(bool use) {
  context()->shortcuts = use;
}

}  // namespace ostraca
