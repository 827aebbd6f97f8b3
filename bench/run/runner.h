#pragma once

#include "run/plan.h"

namespace ostraca::bench {

/// Runs the trials, one engine after the other, and compares their answers. Progress and failures
/// go to standard error; a trial that fails does not stop the others.
void run_trials(Plan& plan);

}  // namespace ostraca::bench
