#pragma once

#include <cstdint>
#include <string>

#include "ostraca/value.h"

namespace ostraca {

/// The type of a column or an expression. `Type::Null` is the type of a bare NULL.
struct DataType {
  Type kind = Type::Null;
  std::uint8_t precision = 0;   ///< DECIMAL only.
  std::uint8_t scale = 0;       ///< DECIMAL only; every value of the type has this scale.
  std::uint32_t max_chars = 0;  ///< VARCHAR(n) only.

  bool is_number() const {
    return kind == Type::BigInt || kind == Type::Double || kind == Type::Decimal;
  }

  /// The SQL spelling, such as "DECIMAL(12,2)".
  std::string to_string() const;

  bool operator==(const DataType&) const = default;
};

/// The widest type of the value's kind and scale.
DataType type_of(ValueView value);

}  // namespace ostraca
