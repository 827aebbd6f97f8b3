#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/plan.h"

namespace ostraca::bench {

/// One target, beside what was measured.
struct Verdict {
  const Operation* operation;
  const Target* target;
  std::string rival;  ///< The best of the target's rivals.
  double rival_value = 0;
  std::map<Way, double> ratios;  ///< How many times better Ostraca was.
  /// By both prepared SQL and the typed API. Absent where the ratio is only reported.
  std::optional<bool> met;

  std::string ratio_text(Way way) const;
  std::string target_text() const;
};

/// For each target of which both sides ran.
std::vector<Verdict> judge(const Plan& plan);

std::string_view name_of(Metric metric);
double value_of(const Figures& figures, Metric metric);
std::string value_text(double value, Metric metric);

}  // namespace ostraca::bench
