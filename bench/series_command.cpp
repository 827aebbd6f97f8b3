#include <fmt/core.h>

#include "commands.h"
#include "report/report.h"

namespace ostraca::bench {

Command series_command(CLI::App& app) {
  const auto files = std::make_shared<std::vector<std::string>>();
  app.add_option("RUN", *files, "The JSON files of runs that differ in rows or shards")
      ->required()
      ->check(CLI::ExistingFile)
      ->default_str("");
  return [files] {
    fmt::print("{}", series_report(*files));
    return true;
  };
}

}  // namespace ostraca::bench
