#pragma once

#include <cstdint>
#include <string>

#include "ostraca/database.h"

namespace ostraca::shell {

/// Loads this many orders into an empty database, then shows and times its main queries.
/// Throws, having changed nothing, if the database holds a table.
void run_demo(const Database& database, const std::string& folder, std::int64_t rows);

}  // namespace ostraca::shell
