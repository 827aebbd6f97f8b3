#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "ostraca/value.h"

// Wide two's-complement integers, as 64-bit limbs with the least significant first. Arithmetic
// wraps, so a total that fits is right whatever its running sums were.

namespace ostraca::limbs {

__extension__ using UInt128 = unsigned __int128;
using Limbs = std::span<std::uint64_t>;
using ConstLimbs = std::span<const std::uint64_t>;

/// Enough for 2^63 copies of the largest DOUBLE, counted in units of the smallest.
inline constexpr std::size_t kMaxLimbs = 34;

inline bool is_negative(ConstLimbs number) {
  return (number.back() >> 63) != 0;
}

/// Adds `value * 2^shift`.
void add(Limbs number, Int128 value, int shift);

/// The DOUBLE nearest to `number * 2^exponent`, or an infinity.
double to_double(ConstLimbs number, int exponent);

/// Appends the one encoding of the number, in 16-bit words: a byte that counts the significant
/// words and, unless that is zero, a byte that counts the zero words below them, then the words.
void encode(ConstLimbs number, std::string& out);

/// Adds the encoded number at the front of `input` and steps past it. False if it is malformed.
bool add_encoded(Limbs number, std::string_view& input);

}  // namespace ostraca::limbs
