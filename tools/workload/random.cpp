#include "workload/random.h"

#include <algorithm>
#include <cmath>

namespace ostraca::workload {
namespace {

/// Past the first terms the sum is indistinguishable from its integral.
double total_weight(std::int64_t count, double skew) {
  const std::int64_t exact_terms = std::min<std::int64_t>(count, 1000);
  double total = 0;
  for (std::int64_t rank = 1; rank <= exact_terms; ++rank) {
    total += std::pow(static_cast<double>(rank), -skew);
  }
  const auto integral_to = [skew](std::int64_t rank) {
    return std::pow(static_cast<double>(rank) + 0.5, 1 - skew) / (1 - skew);
  };
  return total + integral_to(count) - integral_to(exact_terms);
}

}  // namespace

Zipf::Zipf(std::int64_t count, double skew)
    : count_(count),
      exponent_(1 / (1 - skew)),
      share_of_first_(1 / total_weight(count, skew)),
      share_of_first_two_(share_of_first_ * (1 + std::pow(2, -skew))),
      tail_slope_(count <= 2 ? 0
                             : (1 - std::pow(2 / static_cast<double>(count), 1 - skew)) /
                                   (1 - share_of_first_two_)) {}

std::int64_t Zipf::draw(Random& random) const {
  const double point = random.fraction();
  if (point < share_of_first_two_) {
    return point < share_of_first_ ? 0 : 1;
  }
  const double position = std::pow(1 - tail_slope_ * (1 - point), exponent_);
  return std::min(static_cast<std::int64_t>(position * static_cast<double>(count_)), count_ - 1);
}

}  // namespace ostraca::workload
