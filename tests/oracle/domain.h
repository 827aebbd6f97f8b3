#pragma once

#include <cstdint>
#include <string>

#include "ostraca/value.h"
#include "support/random.h"

namespace ostraca::oracle {

using test::Random;

/// The values of a column. Fractions are multiples of a power of two, so that SQLite's floating
/// point holds them and their sums exactly.
struct Domain {
  Type type = Type::BigInt;
  std::int64_t size = 12;
  int scale = 0;         ///< Of a DECIMAL.
  bool extreme = false;  ///< May hold the ends of its type, so nothing is computed from it.
  bool padded = false;   ///< Long TEXT and BLOB values, which make a few rows fill many pages.

  static Domain random(Random& random, Type type, std::int64_t size);

  bool is_number() const;
  std::string declared_type() const;
  std::string sqlite_type() const;

  /// Never NULL. Some values come far more often than others.
  Value draw(Random& random) const;
};

/// Whether both systems read the value's literal as the same number, as they may not a mean.
bool is_exact(ValueView value);

/// The same number or one beside it, as another numeric type. Other values stay as they are.
Value as_other_number(const Value& value, Random& random);

}  // namespace ostraca::oracle
