#pragma once

#include <string>

#include "sql/names.h"

namespace ostraca::sql {

// The CREATE statement that makes the same thing again, without a semicolon.

std::string definition_of(const Table& table);
std::string definition_of(const Table& table, const Index& index);

}  // namespace ostraca::sql
