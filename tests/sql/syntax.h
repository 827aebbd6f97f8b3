#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "sql/parser.h"
#include "support/errors.h"

namespace ostraca::test {

template <class Statement>
Statement parse_as(std::string_view sql) {
  return std::get<Statement>(sql::parse(sql).statement);
}

/// The tree in prefix form, such as `(+ a (* b 2))`.
std::string shape(const sql::ast::Expr& expr);

/// Checks that `sql` fails with this code and with `cause` in its message.
inline void check_refused(std::string_view sql, ErrorCode code, std::string_view cause) {
  INFO(sql.substr(0, 200));
  check_error(code, cause, [&] { sql::parse(sql); });
}

}  // namespace ostraca::test
