#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ostraca/value.h"

namespace ostraca::sql {

/// A statement with parameters in place of some of its literals, so that statements that differ
/// only in those share a plan.
struct Lifted {
  std::string sql;
  std::vector<Value> values;
};

/// Lifts the literals whose values cannot matter to binding: whole items of VALUES, and what a
/// column is compared with or set to. False if there are none, or if the
/// statement has parameters or a bad literal. Queries that group keep theirs, to match views.
bool lift_literals(std::string_view sql, Lifted& lifted);

}  // namespace ostraca::sql
