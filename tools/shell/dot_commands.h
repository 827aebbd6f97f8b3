#pragma once

#include <string_view>

namespace ostraca::shell {

class Shell;

/// Runs a line such as `.mode csv`. Throws if it fails.
void run_dot_command(Shell& shell, std::string_view line);

}  // namespace ostraca::shell
