#include "shell/command_line.h"

#include <cstdint>
#include <sstream>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "ostraca/database.h"
#include "workload/orders.h"

namespace ostraca::shell {
namespace {

constexpr int kMaxShards = 1024;
constexpr std::int64_t kMinMemoryBytes = std::int64_t{8} << 20;

constexpr const char* kFooter =
    "Each COMMAND is SQL or a dot command (see .help). With none, standard input is read.\n"
    "Exit status: 0 success, 1 a statement failed, 2 wrong usage, 3 storage fault or damage.";

std::size_t parse_memory(const std::string& size) {
  std::string digits = size;
  std::int64_t bytes = 0;
  try {
    CLI::AsSizeValue(/*kb_is_1000=*/true)(digits);
    bytes = std::stoll(digits);
  } catch (const std::exception&) {
    throw CLI::ValidationError(
        "--memory",
        fmt::format("expected a whole number with a unit, such as 256MiB or 2GB, but found \"{}\"",
                    size));
  }
  if (bytes < kMinMemoryBytes) {
    throw CLI::ValidationError("--memory", "the budget must be at least 8MiB");
  }
  return static_cast<std::size_t>(bytes);
}

void add_database_options(CLI::App& app, Invocation& invocation) {
  Options& options = invocation.options;
  app.add_option("DB", invocation.folder, "The database folder, created on first write")
      ->type_name("");
  app.add_option("--shards", options.shards, "Shards of a new database, 1 to 1024 (default 8)")
      ->check(CLI::Range(1, kMaxShards).description(""))
      ->type_name("N");

  app.add_option_function<std::string>(
         "--memory", [&options](const std::string& size) { options.memory = parse_memory(size); },
         "Budget for all caches and buffers, such as 256MiB (default: a quarter of RAM)")
      ->type_name("SIZE");
}

void add_format_options(CLI::App& app, Format& format) {
  const auto set_mode = [&format](const std::string& name) {
    try {
      format.mode = mode_named(name);
    } catch (const std::runtime_error& error) {
      throw CLI::ValidationError("--mode", error.what());
    }
  };
  CLI::Option* mode =
      app.add_option_function<std::string>(
             "--mode", set_mode,
             "box (on a terminal), list (otherwise), csv, json, jsonl, line or markdown")
          ->type_name("M");
  CLI::Option* csv = app.add_flag_callback(
      "--csv", [&format] { format.mode = Mode::Csv; }, "The same as --mode csv");
  CLI::Option* json = app.add_flag_callback(
      "--json", [&format] { format.mode = Mode::Json; }, "The same as --mode json");
  mode->excludes(csv, json);
  csv->excludes(json);

  app.add_flag_function(
      "--header,!--noheader", [&format](std::int64_t votes) { format.header = votes > 0; },
      "Show or hide the column names");
  app.add_option_function<std::string>(
         "--separator", [&format](const std::string& text) { format.separator = text; },
         "Field separator of list and csv")
      ->type_name("S");
  app.add_option_function<std::string>(
         "--nullvalue", [&format](const std::string& text) { format.null_text = text; },
         "Text to print for NULL")
      ->type_name("S");
  app.add_flag("--raw", format.raw, "Print control characters and CSV formulas as stored");
}

void add_shell_options(CLI::App& app, Invocation& invocation) {
  Settings& settings = invocation.settings;
  app.add_option("COMMAND", invocation.commands, "SQL or a dot command")
      ->type_name("")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  add_format_options(app, settings.format);
  app.add_flag("--keep-going", settings.keep_going, "Go on after a statement fails");
  app.add_flag("--readonly", invocation.options.read_only, "Refuse every write, never create");
  app.add_flag("--stats", settings.stats, "After each statement, a JSON line on standard error");
}

void add_demo(CLI::App& app, Invocation& invocation) {
  CLI::App* demo = app.add_subcommand("demo", "Load a shop's orders into DB and tour its queries");
  add_database_options(*demo, invocation);
  demo->add_option("--rows", invocation.demo_rows, "Orders to load (default 1000000)")
      ->check(CLI::Range(std::int64_t{1}, workload::OrderGenerator::kMostRows).description(""))
      ->type_name("N");
  demo->footer("");
  demo->callback([&invocation] { invocation.task = Task::Demo; });
}

/// In reverse, as CLI11 takes them. An option may have one dash, as in sqlite3, where CLI11 would
/// read `-header` as `-h`.
std::vector<std::string> arguments_for(const CLI::App& app, int argc, char** argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    std::string& argument = arguments.emplace_back(argv[i]);
    if (argument.size() > 2 && argument[0] == '-' &&
        app.get_option_no_throw("-" + argument) != nullptr) {
      argument.insert(0, "-");
    }
  }
  return arguments;
}

}  // namespace

std::variant<Invocation, ExitStatus> parse_command_line(int argc, char** argv) {
  Invocation invocation;
  if (Descriptor::standard_output().is_terminal()) {
    invocation.settings.format.mode = Mode::Box;
  }
  CLI::App app("An embedded sharded database with instant counts and pages.", "ostraca");
  app.option_defaults()->take_last();
  app.footer(kFooter);
  app.set_version_flag("--version", std::string(version()));
  add_database_options(app, invocation);
  add_shell_options(app, invocation);
  add_demo(app, invocation);

  try {
    app.parse(arguments_for(app, argc, argv));
    if (invocation.folder.empty()) {
      throw CLI::RequiredError("DB");
    }
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    Output(Descriptor::standard_output(), /*raw=*/false).print(text.str());
    return ExitStatus::Success;
  } catch (const CLI::ParseError& error) {
    print_notice(fmt::format(
        "Error: {}\nUsage: ostraca [OPTIONS] DB [COMMAND...]; see ostraca --help\n", error.what()));
    return ExitStatus::Usage;
  }
  if (invocation.options.read_only) {
    invocation.options.create = Create::Never;
  }
  return invocation;
}

}  // namespace ostraca::shell
