#pragma once

#include "load/findings.h"
#include "load/mix.h"

namespace ostraca::bench::load {

/// Runs the mix until the time is up, an interrupt comes or the storage fails. Shows the throughput
/// on standard error each second.
Findings drive(const Database& database, const StatementMix& mix, const LoadOptions& options);

}  // namespace ostraca::bench::load
