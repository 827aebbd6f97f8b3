#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/report.h"
#include "report/units.h"
#include "report/verdict.h"

namespace ostraca::bench {
namespace {

constexpr int kWidth = 1080;
constexpr int kPlotLeft = 540;
constexpr int kPlotWidth = 460;
constexpr int kPlotTop = 72;
constexpr int kRowHeight = 24;

/// A logarithmic axis over whole powers of ten.
class Axis {
 public:
  void include(double ratio) {
    least_power_ = std::min(least_power_, static_cast<int>(std::floor(std::log10(ratio))));
    most_power_ = std::max(most_power_, static_cast<int>(std::ceil(std::log10(ratio))));
  }

  double x_of(double ratio) const {
    return kPlotLeft +
           kPlotWidth * (std::log10(ratio) - least_power_) / (most_power_ - least_power_);
  }

  std::string grid(int bottom) const {
    std::string svg;
    for (int power = least_power_; power <= most_power_; ++power) {
      const double ratio = std::pow(10, power);
      svg += fmt::format(
          "<path d='M{0:.1f} {1}V{2}' stroke='{3}'/>"
          "<text x='{0:.1f}' y='{4}' text-anchor='middle' fill='#57606a'>{5}x</text>\n",
          x_of(ratio), kPlotTop, bottom, power == 0 ? "#57606a" : "#e1e4e8", kPlotTop - 6, ratio);
    }
    return svg;
  }

 private:
  int least_power_ = 0;
  int most_power_ = 1;
};

std::string bar(const Verdict& verdict, const Axis& axis, int top) {
  const Target& target = *verdict.target;
  const double ratio = verdict.ratios.at(Way::Prepared);
  const double start = axis.x_of(std::min(ratio, 1.0));
  const double end = axis.x_of(std::max(ratio, 1.0));
  const std::string_view colour = verdict.met ? (*verdict.met ? "#2b7bba" : "#e08214") : "#9aa4ae";
  std::string svg = fmt::format(
      "<text x='{}' y='{}' text-anchor='end'>{} <tspan fill='#57606a'>({}; {})</tspan></text>\n",
      kPlotLeft - 12, top + 16, verdict.operation->title, name_of(target.metric),
      target.rivals.title);
  svg += fmt::format("<rect x='{:.1f}' y='{}' width='{:.1f}' height='14' fill='{}'/>\n", start,
                     top + 5, end - start, colour);
  svg += fmt::format("<text x='{}' y='{}' text-anchor='end'>{}</text>\n", kWidth - 12, top + 16,
                     ratio_text(ratio));
  if (target.ratio > 0) {
    svg += fmt::format("<path d='M{:.1f} {}v20' stroke='#1f2328' stroke-width='2'/>\n",
                       axis.x_of(target.ratio), top + 2);
  }
  return svg;
}

}  // namespace

std::string svg_chart(const Plan& plan) {
  std::vector<Verdict> verdicts = judge(plan);
  std::erase_if(verdicts,
                [](const Verdict& verdict) { return !verdict.ratios.contains(Way::Prepared); });
  Axis axis;
  for (const Verdict& verdict : verdicts) {
    axis.include(verdict.ratios.at(Way::Prepared));
    axis.include(verdict.target->ratio > 0 ? verdict.target->ratio : 1);
  }
  const int bottom = kPlotTop + kRowHeight * static_cast<int>(verdicts.size());
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {0} {1}' width='{0}' height='{1}'"
      " font-family='sans-serif' font-size='12' fill='#1f2328'>\n"
      "<rect width='{0}' height='{1}' fill='white'/>\n"
      "<text x='12' y='24' font-size='16'>How many times better Ostraca is: {2}, {3} rows,"
      " prepared SQL</text>\n"
      "<text x='12' y='44' fill='#57606a'>A black mark is the target. Blue meets it, orange misses"
      " it, grey has none. Bars to the left of 1x are losses.</text>\n",
      kWidth, bottom + 12, plan.settings.workload, fmt::group_digits(plan.settings.rows));
  svg += axis.grid(bottom);
  int top = kPlotTop;
  for (const Verdict& verdict : verdicts) {
    svg += bar(verdict, axis, top);
    top += kRowHeight;
  }
  return svg + "</svg>\n";
}

}  // namespace ostraca::bench
