#pragma once

#include <string_view>

#include "types/expression.h"

namespace ostraca {

/// The operator as SQL spells it, such as "<=" or "LIKE".
std::string_view operator_symbol(Op op);

}  // namespace ostraca
