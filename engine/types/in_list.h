#pragma once

#include <vector>

#include "types/expression.h"

// The `index` of an `Op::In` counts the items, right after the first argument, that are sorted and
// distinct constants of that argument's type. They are searched by halving, the others one by one.

namespace ostraca {

Expr make_in_list(std::vector<Expr> args);
ValueView evaluate_in_list(const Expr& expr, const Scope& scope);

}  // namespace ostraca
