#pragma once

#include <optional>
#include <string>

#include "sql/ast.h"
#include "sql/session.h"

namespace ostraca::sql {

/// Runs any statement that needs no plan: schema changes, transaction control and maintenance.
/// Returns the one value that it answers with, if any.
std::optional<std::string> run_command(const ast::Statement& statement, Session& session,
                                       const query::Monitor& monitor, txn::Work& work);

}  // namespace ostraca::sql
