#include <fmt/core.h>

#include "commands.h"

namespace ostraca::bench {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

int run_command(int argc, char** argv) {
  CLI::App app("Times Ostraca beside other embedded engines, and compares all their answers.");
  app.option_defaults()->always_capture_default();
  app.require_subcommand(0, 1);
  CLI::App* load = app.add_subcommand("load", "Puts a database under load, to size a machine");
  CLI::App* series =
      app.add_subcommand("series", "Puts Ostraca's figures from several runs side by side");
  const Command run_load = load_command(*load);
  const Command run_series = series_command(*series);
  const Command run_suite = suite_command(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  if (!app.get_subcommands().empty() && !app.parse_order().empty()) {
    throw std::invalid_argument("options go after the name of the command");
  }
  const Command& chosen = load->parsed() ? run_load : (series->parsed() ? run_series : run_suite);
  return chosen() ? 0 : kFailed;
}

}  // namespace
}  // namespace ostraca::bench

int main(int argc, char** argv) {
  try {
    return ostraca::bench::run_command(argc, argv);
  } catch (const std::invalid_argument& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return ostraca::bench::kWrongUsage;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return ostraca::bench::kFailed;
  }
}
