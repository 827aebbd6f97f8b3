#include "commands.h"
#include "load/load.h"

namespace ostraca::bench {
namespace {

void add_database_options(CLI::App& app, load::LoadOptions& options) {
  CLI::Option* statements = app.add_option("-f,--statements", options.statements,
                                           "Your own statements, with weights and parameters")
                                ->check(CLI::ExistingFile);
  CLI::Option* database =
      app.add_option("DB", options.database,
                     "Your own database; without it a new one is made and removed")
          ->check(CLI::ExistingDirectory)
          ->needs(statements);
  app.add_flag("--allow-writes", options.allow_writes, "Let the statements change DB, for good")
      ->needs(database);
  CLI::Option* setup = app.add_option("--setup", options.setup,
                                      "SQL that fills the new database, in place of the orders")
                           ->check(CLI::ExistingFile)
                           ->needs(statements)
                           ->excludes(database);
  add_rows_option(app, options.rows, "The orders in the new database")
      ->excludes(database)
      ->excludes(setup);
  add_shards_option(app, options.shards, "Of the new database")->excludes(database);
  app.add_option("--data", options.data,
                 "Where the new database goes; put it on the disk to measure")
      ->excludes(database);
  add_memory_option(app, options.memory, "The database's budget, such as 512MiB")
      ->default_str("a quarter of RAM");
}

void add_traffic_options(CLI::App& app, load::LoadOptions& options) {
  app.add_option("-t,--threads", options.threads, "The most calls that run at once")
      ->check(CLI::Range(1, 1024));
  app.add_option("-d,--duration,--seconds", options.seconds, "In seconds")
      ->check(number_from(0.001, 1e7));
  app.add_option("-r,--rate", options.rate, "Calls a second over all threads; without it, flat out")
      ->check(number_from(0.001, 1e9));
  app.add_option("--writes", options.write_percent,
                 "The percentage of calls that write; without it, by the weights")
      ->check(number_from(0, 100));
  app.add_option("--skew", options.skew, "The Zipf exponent of keys: 0 is uniform, 0.99 as in YCSB")
      ->check(number_from(0, 0.999));
  app.add_option("--seed", options.seed, "Decides the calls and their parameters");
}

}  // namespace

Command load_command(CLI::App& app) {
  const auto options = std::make_shared<load::LoadOptions>();
  add_database_options(app, *options);
  add_traffic_options(app, *options);
  app.add_flag("--json", options->json, "Report in JSON");
  app.footer(
      "Exit status: 0, 1 a call or the database failed, 2 wrong usage or a mistake in a file.");
  return [options] { return load::run_load_test(*options); };
}

}  // namespace ostraca::bench
