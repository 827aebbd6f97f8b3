#include <fmt/format.h>

#include "report/report.h"
#include "report/text_table.h"
#include "report/units.h"
#include "report/verdict.h"

namespace ostraca::bench {
namespace {

/// Those of prepared SQL, or else of whichever way ran.
const Figures* own_figures(const Plan& plan, const Operation& operation) {
  for (const Way way : {Way::Prepared, Way::Typed, Way::Unprepared}) {
    if (const Figures* figures = plan.figures(operation.name, kOstraca, way)) {
      return figures;
    }
  }
  return nullptr;
}

Cells own_cells(const Operation& operation, const Figures& figures) {
  return {operation.name, time_text(figures.median), time_text(figures.p99),
          figures.rate > 0 ? rate_text(figures.rate) : "-",
          size_text(static_cast<double>(figures.peak_memory))};
}

Cells verdict_cells(const Verdict& verdict) {
  const Target& target = *verdict.target;
  return {fmt::format("{}{} {} {}", verdict.rival, target.rivals.hand_kept ? " hand-kept" : "",
                      name_of(target.metric), value_text(verdict.rival_value, target.metric)),
          verdict.ratio_text(Way::Prepared), verdict.ratio_text(Way::Typed), verdict.target_text(),
          verdict.met ? (*verdict.met ? "met" : "MISSED") : ""};
}

}  // namespace

std::string summary_report(const Plan& plan) {
  constexpr std::size_t kOwnColumns = 5;
  std::vector<Cells> rows = {{"operation", "median", "p99", "rate", "memory", "against", "prepared",
                              "typed", "target", ""}};
  const std::vector<Verdict> verdicts = judge(plan);
  for (const Operation* operation : plan.operations) {
    const Figures* figures = own_figures(plan, *operation);
    if (figures == nullptr) {
      continue;
    }
    rows.push_back(own_cells(*operation, *figures));
    for (const Verdict& verdict : verdicts) {
      if (verdict.operation == operation) {
        Cells& row =
            rows.back().size() == kOwnColumns ? rows.back() : rows.emplace_back(kOwnColumns);
        std::ranges::move(verdict_cells(verdict), std::back_inserter(row));
      }
    }
    rows.back().resize(rows.front().size());
  }
  std::vector<std::string> sizes;
  sizes.reserve(plan.disk_bytes.size());
  for (const auto& [engine, bytes] : plan.disk_bytes) {
    sizes.push_back(fmt::format("{} {}", engine, size_text(static_cast<double>(bytes))));
  }
  return fmt::format("{}\nOn disk: {}.{}", plain_table(rows), fmt::join(sizes, ", "),
                     answers_text(plan));
}

std::string answers_text(const Plan& plan) {
  std::int64_t answers = 0;
  std::int64_t compared = 0;
  std::string failures;
  for (const Trial& trial : plan.trials) {
    if (!trial.succeeded()) {
      failures += fmt::format("- {}: {}\n", trial.label(), trial.wrong ? "wrong answer" : "error");
    } else if (&trial != &plan.reference(*trial.operation)) {
      answers += trial.figures->answers;
      compared += trial.answers_compared;
    }
  }
  if (!failures.empty()) {
    return "\n**The run failed.**\n\n" + failures;
  }
  return answers == 0 ? "\nNo answers were compared.\n"
                      : fmt::format("\n{} of {} recorded answers were compared, and all agree.\n",
                                    fmt::group_digits(compared), fmt::group_digits(answers));
}

}  // namespace ostraca::bench
