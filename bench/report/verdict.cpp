#include "report/verdict.h"

#include <algorithm>

#include "report/units.h"

namespace ostraca::bench {
namespace {

/// A read this fast meets any ratio to a peer: the clock and the checksum are much of its time.
constexpr double kInstantSeconds = 1e-6;

double times_better(double value, double other, Metric metric) {
  return metric == Metric::Rate ? value / other : other / value;
}

struct Rival {
  std::string title;
  double value;
};

std::optional<Rival> best_rival(const Plan& plan, const Operation& operation, const Target& target,
                                Way own_way) {
  const Rivals& rivals = target.rivals;
  if (rivals.bare_sync) {
    return Rival{"disk", plan.bare_sync_seconds};
  }
  std::optional<Rival> best;
  const auto consider = [&](const std::string& title, const Figures* figures) {
    if (figures == nullptr) {
      return;
    }
    const double value = value_of(*figures, target.metric);
    if (!best || times_better(value, best->value, target.metric) > 1) {
      best = {title, value};
    }
  };
  if (!rivals.own_operation.empty()) {
    consider("Ostraca", plan.figures(rivals.own_operation, kOstraca, own_way));
    return best;
  }
  for (const EngineKind& engine : plan.engines) {
    if (rivals.engines.empty() ? engine.name != kOstraca
                               : std::ranges::count(rivals.engines, engine.name) > 0) {
      const Way way = rivals.hand_kept ? Way::HandKept : Way::Prepared;
      if (const Figures* figures = plan.figures(operation.name, engine.name, way)) {
        consider(engine.title, figures);
      } else {
        // A peer that did not run under the writer competes with its idle figure.
        consider("idle " + engine.title, plan.figures(operation.idle_name, engine.name, way));
      }
    }
  }
  return best;
}

Verdict judge(const Plan& plan, const Operation& operation, const Target& target) {
  Verdict verdict{&operation, &target};
  for (const Way way : kWays) {
    const Figures* own = plan.figures(operation.name, kOstraca, way);
    const std::optional<Rival> rival = best_rival(plan, operation, target, way);
    if (own == nullptr || !rival) {
      continue;
    }
    const double ratio = times_better(value_of(*own, target.metric), rival->value, target.metric);
    verdict.rival = rival->title;
    verdict.rival_value = rival->value;
    verdict.ratios[way] = ratio;
    if (target.ratio > 0 && way != Way::Unprepared) {
      const bool instant = operation.kind == Kind::Read && target.metric == Metric::Median &&
                           own->median < kInstantSeconds;
      verdict.met = verdict.met.value_or(true) && (instant || ratio >= target.ratio);
    }
  }
  return verdict;
}

}  // namespace

std::string Verdict::ratio_text(Way way) const {
  return ratios.contains(way) ? bench::ratio_text(ratios.at(way)) : "-";
}

std::string Verdict::target_text() const {
  return target->ratio > 0 ? fmt::format("{}x", std::round(target->ratio * 100) / 100) : "-";
}

std::vector<Verdict> judge(const Plan& plan) {
  std::vector<Verdict> verdicts;
  for (const Operation* operation : plan.operations) {
    for (const Target& target : operation->targets) {
      if (Verdict verdict = judge(plan, *operation, target); !verdict.ratios.empty()) {
        verdicts.push_back(std::move(verdict));
      }
    }
  }
  return verdicts;
}

std::string_view name_of(Metric metric) {
  constexpr std::array<std::string_view, 5> kNames = {"median", "p99", "p99.9", "rate", "size"};
  return kNames[static_cast<std::size_t>(metric)];
}

double value_of(const Figures& figures, Metric metric) {
  switch (metric) {
    case Metric::Median:
      return figures.median;
    case Metric::P99:
      return figures.p99;
    case Metric::P999:
      return figures.p999;
    case Metric::Rate:
      return figures.rate;
    case Metric::Disk:
      break;
  }
  return static_cast<double>(figures.disk);
}

std::string value_text(double value, Metric metric) {
  if (metric == Metric::Rate) {
    return rate_text(value);
  }
  return metric == Metric::Disk ? size_text(value) : time_text(value);
}

}  // namespace ostraca::bench
