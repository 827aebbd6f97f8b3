#pragma once

#include "types/expression.h"

namespace ostraca {

/// The type of `left op right`, for `op` from Add to Modulo. Throws if there is none.
DataType arithmetic_type(Op op, const DataType& left, const DataType& right);

/// `left op right` as a value of `type`, which `arithmetic_type` gave. NULL for a NULL operand and
/// for a zero divisor; throws on overflow.
ValueView calculate(Op op, ValueView left, ValueView right, const DataType& type);

/// `number` may be NULL. Throws on overflow.
ValueView negate(ValueView number);

}  // namespace ostraca
