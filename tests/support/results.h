#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ostraca/ostraca.h"

namespace ostraca::test {

using Lines = std::vector<std::string>;

/// The values as the shell prints them, with `|` between them.
std::string line_of(const Row& row);

/// The remaining rows.
Lines lines_of(Result& result);
inline Lines lines_of(Result&& result) {
  return lines_of(result);
}

/// The lines with a line break after each.
std::string text_of(const Lines& lines);

std::int64_t count_rows(const Session& session, std::string_view table);

/// Whether EXPLAIN names this index or view for the query.
bool plan_names(const Session& session, std::string_view sql, std::string_view name);

}  // namespace ostraca::test
