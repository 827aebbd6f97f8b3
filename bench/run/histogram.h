#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <vector>

namespace ostraca::bench {

/// Any number of latencies in 57 KiB, each to within 0.4%.
class Histogram {
 public:
  void add(std::chrono::nanoseconds latency, std::int64_t times = 1) {
    const auto time = static_cast<std::uint64_t>(std::max<std::int64_t>(latency.count(), 0));
    const int shift = std::max(static_cast<int>(std::bit_width(time)) - kPrecisionBits - 1, 0);
    buckets_[(static_cast<std::size_t>(shift) << kPrecisionBits) + (time >> shift)] += times;
    count_ += times;
  }

  void add(const Histogram& other) {
    std::ranges::transform(buckets_, other.buckets_, buckets_.begin(), std::plus());
    count_ += other.count_;
  }

  std::int64_t count() const { return count_; }

  /// The least latency, in seconds, that this share of all does not exceed. Zero when empty.
  double quantile(double share) const {
    auto left = static_cast<std::int64_t>(std::ceil(share * static_cast<double>(count_)));
    std::size_t bucket = 0;
    while ((left -= buckets_[bucket]) > 0) {
      ++bucket;
    }
    const std::size_t shift = std::max<std::size_t>(bucket >> kPrecisionBits, 1) - 1;
    const std::uint64_t least = (bucket - (shift << kPrecisionBits)) << shift;
    const std::uint64_t middle = least + (std::uint64_t{1} << shift >> 1);
    return static_cast<double>(middle) / 1e9;
  }

 private:
  /// Each power of two is cut into this many bits' worth of buckets.
  static constexpr int kPrecisionBits = 7;

  std::vector<std::int64_t> buckets_ =
      std::vector<std::int64_t>((64 - kPrecisionBits) << kPrecisionBits);
  std::int64_t count_ = 0;
};

}  // namespace ostraca::bench
