#pragma once

#include <string>
#include <vector>

namespace ostraca::bench {

using Cells = std::vector<std::string>;

// The first row is the header. Columns are padded to one width.

std::string markdown_table(const std::vector<Cells>& rows);
std::string plain_table(const std::vector<Cells>& rows);

}  // namespace ostraca::bench
