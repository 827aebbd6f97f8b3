#include "load/load.h"

#include <fmt/core.h>

#include "load/driver.h"
#include "load/interrupt.h"
#include "load/load_report.h"
#include "load/target.h"

namespace ostraca::bench::load {

bool run_load_test(const LoadOptions& options) {
  const std::vector<WrittenStatement> statements = statements_for(options);
  const std::vector<double> shares = shares_of(statements, options);
  catch_interrupts();
  const TargetDatabase target(options);
  const StatementMix mix(statements, shares, target.database(), options.skew);
  const Findings findings = drive(target.database(), mix, options);
  fmt::print("{}", (options.json ? findings_json : findings_text)(findings, mix, options));
  return std::ranges::all_of(findings.steps,
                             [](const StepFindings& step) { return step.errors == 0; });
}

}  // namespace ostraca::bench::load
