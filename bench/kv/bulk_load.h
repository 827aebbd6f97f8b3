#pragma once

#include "kv/layout.h"

namespace ostraca::bench::kv {

/// Sorts every space in memory, whatever the budget, and writes them in order on all cores.
void bulk_load(const Workload& workload, const Layout& layout, const Stores& stores);

}  // namespace ostraca::bench::kv
