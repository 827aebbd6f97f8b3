#pragma once

#include <string>

#include "suite/schema.h"

namespace ostraca::bench {

/// The bare table, to load into. Decimals and timestamps are integers.
std::string sqlite_table_sql(const Schema& schema);

/// What follows the load: the indexes, the totals and the triggers that keep them.
std::string sqlite_derived_sql(const Schema& schema);

}  // namespace ostraca::bench
