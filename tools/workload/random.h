#pragma once

#include <cstdint>

#include "ostraca/value.h"

// The standard distributions differ between libraries, and their engines are slow to seed. These
// give the same numbers everywhere, and seeding one for each row costs a few multiplications.

namespace ostraca::workload {

/// A one-to-one scrambling of 64 bits: the output step of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// One of the 2^64 independent streams of a seed.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : state_(scramble(scramble(seed) + stream)) {}

  std::uint64_t bits() {
    state_ += 0x9e3779b97f4a7c15;
    return scramble(state_);
  }

  /// Uniform in [0, count).
  std::int64_t below(std::int64_t count) {
    return static_cast<std::int64_t>((Int128{bits()} * count) >> 64);
  }

  /// Uniform in [0, 1).
  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

/// Ranks in [0, count), where rank k has the weight 1 / (k + 1)^skew. A draw takes constant time,
/// by the approximation that YCSB also uses.
class Zipf {
 public:
  /// `skew` is at least 0 and below 1.
  explicit Zipf(std::int64_t count, double skew = 0.99);

  std::int64_t draw(Random& random) const;

 private:
  std::int64_t count_;
  double exponent_;
  double share_of_first_;
  double share_of_first_two_;
  double tail_slope_;
};

}  // namespace ostraca::workload
