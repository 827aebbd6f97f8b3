#pragma once

#include <string>

#include "load/findings.h"
#include "load/mix.h"

namespace ostraca::bench::load {

std::string findings_text(const Findings& findings, const StatementMix& mix,
                          const LoadOptions& options);
/// Times are in seconds.
std::string findings_json(const Findings& findings, const StatementMix& mix,
                          const LoadOptions& options);

}  // namespace ostraca::bench::load
