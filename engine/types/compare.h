#pragma once

#include "ostraca/value.h"
#include "types/data_type.h"

namespace ostraca {

/// Negative, zero or positive. NULL sorts first. The values are of one type, or both numbers, or a
/// DATE and a TIMESTAMP. Mixed numbers compare exactly; beside a DECIMAL, a DOUBLE stands for the
/// shortest decimal that reads back as it.
int compare(ValueView left, ValueView right);

/// Where a value falls among the values of another type, so that `id > 2.5` can bound a key range.
struct Fit {
  enum class Kind {
    Exact,      ///< `value` compares equal to the original.
    JustAbove,  ///< The original lies between `value` and the type's next value.
    BelowAll,
    AboveAll,
  };
  Kind kind = Kind::Exact;
  ValueView value;
};

/// `value` is not NULL and is comparable with `type`. Agrees with `compare`.
Fit fit(ValueView value, const DataType& type);

}  // namespace ostraca
