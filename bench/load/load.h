#pragma once

#include "load/options.h"

namespace ostraca::bench::load {

/// Prints the report, and returns whether every call succeeded. Throws `std::invalid_argument` for
/// a mistake in the options or the files, before any statement has run.
bool run_load_test(const LoadOptions& options);

}  // namespace ostraca::bench::load
