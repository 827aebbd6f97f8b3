#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

namespace ostraca::shell {

/// In order of severity: a run ends with the worst that it met.
enum class ExitStatus { Success = 0, Failed = 1, Usage = 2, Storage = 3 };

/// `Storage` when the database cannot be opened, read or written, and `Failed` for all else.
ExitStatus exit_status_of(const std::exception& error);

/// Two lines: that of `sql` which holds `position`, shortened if it is long, and a caret below it.
std::string point_at(std::string_view sql, std::size_t position);

/// Writes to standard error, with control characters made visible. There is nowhere to report a
/// failure to do so.
void print_notice(std::string_view text);

}  // namespace ostraca::shell
