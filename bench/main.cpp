#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <fstream>

#include "report/report.h"
#include "run/runner.h"

namespace ostraca::bench {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

struct Output {
  std::string stem;
  bool list = false;
};

void add_data_options(CLI::App& app, Settings& settings) {
  app.add_option("-w,--workload", settings.workload, "The table and its operations")
      ->check(CLI::IsMember({"orders", "documents", "ycsb"}));
  app.add_option("--rows", settings.rows, "The rows to load")
      ->check(CLI::Range(std::int64_t{1000}, workload::OrderGenerator::kMostRows));
  app.add_option("--seed", settings.seed, "Decides the rows and the requests");
  app.add_option("--shards", settings.shards, "For Ostraca and the plain LevelDB shards")
      ->check(CLI::Range(1, 1024));
  app.add_option("--memory", settings.memory, "Each engine's budget, such as 512MiB")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false))
      ->check(CLI::Range(std::size_t{8} << 20, std::size_t{1} << 50).description("8MiB or more"))
      ->default_str("2GiB");
  app.add_flag("--small-budget", settings.small_budget,
               "Reads with 128MiB, on uniform and on Zipf keys, beside SQLite without mmap");
  app.add_option("--data", settings.data, "Where the databases go; put it on the disk to measure");
  app.add_flag("--keep", settings.keep,
               "Keep loaded data there and reuse it; only the operation bulk-load replaces it")
      ->needs("--data");
}

void add_choice_options(CLI::App& app, Settings& settings) {
  std::vector<std::string> engines;
  for (const EngineKind& engine : available_engines()) {
    engines.push_back(engine.name);
  }
  app.add_option("-e,--engines", settings.engines, "The engines of this build to run")
      ->delimiter(',')
      ->check(CLI::IsMember(engines))
      ->default_str("all");
  app.add_option("--ways", settings.ways, "How Ostraca is called")
      ->delimiter(',')
      ->check(CLI::IsMember({"prepared", "typed", "unprepared"}))
      ->default_str("all");
  app.add_option("-o,--operations", settings.operations,
                 "Names, or patterns such as 'count-*', '*/writer' and '*'")
      ->delimiter(',');
  app.add_option("--except", settings.except, "Operations to leave out")
      ->delimiter(',')
      ->default_str("none");
}

void add_time_options(CLI::App& app, Settings& settings) {
  const CLI::Range duration(0.001, 86'400.0);
  app.add_option("--seconds", settings.seconds, "How long each read is timed")->check(duration);
  app.add_option("--write-seconds", settings.write_seconds, "The same for writes and mixes")
      ->check(duration)
      ->default_str("4 times --seconds");
  app.add_option("--warm-up-seconds", settings.warm_up_seconds, "The most that a warm-up may take")
      ->check(duration)
      ->default_str("5 times --seconds");
  app.add_option("--rate", settings.rate, "Rows a second of paced commits and concurrent writers")
      ->check(CLI::Range(100.0, 1e9));
}

void derive_defaults(const CLI::App& app, Settings& settings) {
  if (app.count("--write-seconds") == 0) {
    settings.write_seconds = 4 * settings.seconds;
  }
  if (app.count("--warm-up-seconds") == 0) {
    settings.warm_up_seconds = 5 * settings.seconds;
  }
  if (settings.small_budget && app.count("--memory") == 0) {
    settings.memory = 128 << 20;
  }
  if (settings.small_budget && settings.engines.empty()) {
    settings.engines = {"ostraca", "sqlite"};
  }
}

void write_file(const std::string& path, const std::string& text) {
  std::ofstream file(path);
  if (!(file << text).flush()) {
    throw std::runtime_error("cannot write " + path);
  }
}

int run_suite(const Settings& settings, const Output& output) {
  Plan plan(settings);
  if (output.list) {
    for (const Operation& operation : plan.workload.operations) {
      fmt::print("{:<34} {:<8} {}\n", operation.name, operation.by_default ? "default" : "",
                 operation.title);
    }
    return 0;
  }
  if (!output.stem.empty()) {
    // Before the run, which may take hours.
    std::filesystem::create_directories(std::filesystem::absolute(output.stem).parent_path());
  }
  run_trials(plan);
  fmt::print("\n{}", summary_report(plan));
  if (!output.stem.empty()) {
    const Machine machine = describe_machine();
    write_file(output.stem + ".json", json_report(plan, machine));
    write_file(output.stem + ".md", markdown_report(plan, machine));
    write_file(output.stem + ".svg", svg_chart(plan));
  }
  return plan.failed() ? kFailed : 0;
}

int run_command(int argc, char** argv) {
  CLI::App app("Times Ostraca beside other embedded engines, and compares all their answers.");
  app.footer("Exit status: 0, 1 an engine failed or answers differ, 2 wrong usage.");
  app.option_defaults()->always_capture_default();
  Settings settings;
  Output output;
  add_data_options(app, settings);
  add_choice_options(app, settings);
  add_time_options(app, settings);
  app.add_option("--out", output.stem, "Also write STEM.json, STEM.md and STEM.svg")
      ->type_name("STEM");
  app.add_flag("--list", output.list, "Show the workload's operations");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  derive_defaults(app, settings);
  return run_suite(settings, output);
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
