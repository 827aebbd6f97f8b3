#include <fmt/core.h>

#include <fstream>

#include "commands.h"
#include "report/report.h"
#include "run/runner.h"

namespace ostraca::bench {
namespace {

struct Output {
  std::string stem;
  bool list = false;
};

void add_data_options(CLI::App& app, Settings& settings) {
  app.add_option("-w,--workload", settings.workload, "The table and its operations")
      ->check(CLI::IsMember({"orders", "documents", "ycsb"}));
  add_rows_option(app, settings.rows, "The rows to load");
  app.add_option("--seed", settings.seed, "Decides the rows and the requests");
  add_shards_option(app, settings.shards, "For Ostraca and the plain LevelDB shards");
  add_memory_option(app, settings.memory, "Each engine's budget, such as 512MiB")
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
  app.add_option("--alone", settings.alone, "Operations that the peers leave out")
      ->delimiter(',')
      ->default_str("none");
}

void add_time_options(CLI::App& app, Settings& settings) {
  const CLI::Validator duration = number_from(0.001, 86'400);
  app.add_option("--seconds", settings.seconds, "How long each read is timed")->check(duration);
  app.add_option("--write-seconds", settings.write_seconds,
                 "The same for mixes and batches of writes; a quarter of it for commits of one "
                 "row, and for reads under a writer")
      ->check(duration)
      ->default_str("4 times --seconds");
  app.add_option("--warm-up-seconds", settings.warm_up_seconds, "The most that a warm-up may take")
      ->check(duration)
      ->default_str("1 for each million rows, or 6 times --seconds");
  app.add_option("--rate", settings.rate, "Rows a second of paced commits and concurrent writers")
      ->check(number_from(100, 1e9));
}

void derive_defaults(const CLI::App& app, Settings& settings) {
  if (app.count("--write-seconds") == 0) {
    settings.write_seconds = 4 * settings.seconds;
  }
  if (app.count("--warm-up-seconds") == 0) {
    settings.warm_up_seconds =
        std::max(6 * settings.seconds, static_cast<double>(settings.rows) / 1e6);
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

bool run_suite(const Settings& settings, const Output& output) {
  Plan plan(settings);
  if (output.list) {
    for (const Operation& operation : plan.workload.operations) {
      fmt::print("{:<34} {:<8} {}\n", operation.name, operation.by_default ? "default" : "",
                 operation.title);
    }
    return true;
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
  return !plan.failed();
}

}  // namespace

Command suite_command(CLI::App& app) {
  const auto settings = std::make_shared<Settings>();
  const auto output = std::make_shared<Output>();
  add_data_options(app, *settings);
  add_choice_options(app, *settings);
  add_time_options(app, *settings);
  app.add_option("--out", output->stem, "Also write STEM.json, STEM.md and STEM.svg")
      ->type_name("STEM");
  app.add_flag("--list", output->list, "Show the workload's operations");
  app.footer("Exit status: 0, 1 an engine failed or answers differ, 2 wrong usage.");
  return [&app, settings, output] {
    derive_defaults(app, *settings);
    return run_suite(*settings, *output);
  };
}

}  // namespace ostraca::bench
