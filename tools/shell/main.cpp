#include <exception>
#include <variant>

#include <fmt/core.h>

#include "ostraca/database.h"
#include "shell/command_line.h"
#include "shell/demo.h"
#include "shell/shell.h"

namespace ostraca::shell {
namespace {

ExitStatus run(const Invocation& invocation) {
  Database database = Database::open(invocation.folder, invocation.options);
  ExitStatus status = ExitStatus::Success;
  if (invocation.task == Task::Demo) {
    run_demo(database, invocation.folder, invocation.demo_rows);
  } else {
    status = Shell(database.connect(), invocation.settings).run(invocation.commands);
  }
  database.close();  // The destructor would hide a failed checkpoint.
  return status;
}

ExitStatus run(int argc, char** argv) {
  reserve_standard_descriptors();
  ignore_write_signals();
  try {
    const auto parsed = parse_command_line(argc, argv);
    const auto* invocation = std::get_if<Invocation>(&parsed);
    return invocation == nullptr ? std::get<ExitStatus>(parsed) : run(*invocation);
  } catch (const std::exception& error) {
    print_notice(fmt::format("Error: {}\n", error.what()));
    return exit_status_of(error);
  }
}

}  // namespace
}  // namespace ostraca::shell

int main(int argc, char** argv) {
  return static_cast<int>(ostraca::shell::run(argc, argv));
}
