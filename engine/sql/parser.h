#pragma once

#include <string_view>

#include "sql/ast.h"
#include "sql/lexer.h"

namespace ostraca::sql {

/// Parses one statement, with or without its semicolon. The tree borrows nothing from `sql`.
///
/// Throws `Error` with the position of the cause: `Syntax` for text that is not one statement,
/// `Unsupported` for valid SQL that Ostraca lacks, `Limit` past a limit of limits.h, `Schema` for a
/// table definition that contradicts itself, and `Type` or `Overflow` for an impossible literal.
ast::Script parse(std::string_view sql);

}  // namespace ostraca::sql
