#include "api/context.h"

#include <boost/container/small_vector.hpp>

#include "sql/lift_literals.h"

namespace ostraca::api {
namespace {

/// Such an error has changed nothing, and the text as it was written gives it its true position.
bool is_about_text(const Error& error) {
  switch (error.code()) {
    case ErrorCode::Syntax:
    case ErrorCode::Unsupported:
    case ErrorCode::Schema:
    case ErrorCode::Type:
    case ErrorCode::Overflow:
      return true;
    case ErrorCode::Constraint:
    case ErrorCode::Limit:
      return error.position().has_value();
    default:
      return false;
  }
}

}  // namespace

Result Context::run(std::string_view sql, Arguments arguments) {
  if (sql::Lifted lifted; arguments.empty() && sql::lift_literals(sql, lifted)) {
    const boost::container::small_vector<ValueView, 16> values(lifted.values.begin(),
                                                               lifted.values.end());
    try {
      return Pool::run(statements_->find(lifted.sql), *this, {values.data(), values.size()});
    } catch (const Error& error) {
      if (!is_about_text(error)) {
        throw;
      }
    }
  }
  return Pool::run(statements_->find(sql), *this, arguments);
}

}  // namespace ostraca::api
