#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "ostraca/options.h"
#include "shell/failure.h"
#include "shell/shell.h"

namespace ostraca::shell {

enum class Task { Shell, Demo };

/// What the command line asks for.
struct Invocation {
  Task task = Task::Shell;
  std::string folder;
  Options options = {.create = Create::OnFirstWrite};
  Settings settings;
  std::vector<std::string> commands;
  std::int64_t demo_rows = 1'000'000;
};

/// Gives a status when there is nothing left to do: it has printed the help, the version or a
/// usage error.
std::variant<Invocation, ExitStatus> parse_command_line(int argc, char** argv);

}  // namespace ostraca::shell
