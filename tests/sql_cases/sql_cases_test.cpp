// Runs each .sql file of this folder on a new database. A statement ends its last line with `;`,
// and is followed by what it gives, if it gives anything:
//
//   |1|text|NULL|    a row, with its values as the shell prints them
//   ! duplicate      an error whose message holds these words

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "support/catch.h"
#include "support/results.h"
#include "support/temp_folder.h"

namespace ostraca::test {
namespace {

namespace fs = std::filesystem;

struct Step {
  int line = 0;
  std::string sql;
  Lines rows;
  std::string error;
};

std::vector<fs::path> case_files() {
  std::vector<fs::path> files;
  for (const auto& file : fs::directory_iterator(OSTRACA_SOURCE_DIR "/tests/sql_cases")) {
    if (file.path().extension() == ".sql") {
      files.push_back(file);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Step> read_steps(const fs::path& file) {
  std::vector<Step> steps;
  std::ifstream input(file);
  std::string text;
  for (int line = 1; std::getline(input, text); ++line) {
    if (text.empty() || text.starts_with("--")) {
      continue;
    }
    if (steps.empty() || !steps.back().sql.ends_with(';')) {
      Step& step = steps.empty() ? steps.emplace_back(Step{line}) : steps.back();
      step.sql += "\n" + text;
    } else if (text.starts_with('|')) {
      steps.back().rows.push_back(text.substr(1, text.size() - 2));
    } else if (text.starts_with("! ")) {
      steps.back().error = text.substr(2);
    } else {
      steps.push_back({line, text});
    }
  }
  return steps;
}

void check_step(const Connection& connection, const Step& step) {
  INFO("line " << step.line << ": " << step.sql);
  try {
    const Lines rows = lines_of(connection.query(step.sql));
    CHECK(rows == step.rows);
    CHECK(step.error.empty());
  } catch (const Error& error) {
    INFO(error.what());
    REQUIRE(!step.error.empty());
    CHECK(error.message().find(step.error) != std::string::npos);
  }
}

TEST_CASE("each SQL file gives its stated results at 1 and 8 shards") {
  const fs::path file = GENERATE(from_range(case_files()));
  const int shards = GENERATE(1, 8);
  INFO(file.filename().string() << " at " << shards << " shards");

  const TempFolder folder;
  const Database database = Database::open(folder.path(), {.shards = shards});
  const Connection connection = database.connect();
  const std::vector<Step> steps = read_steps(file);
  REQUIRE(!steps.empty());
  for (const Step& step : steps) {
    check_step(connection, step);
  }
  CHECK_NOTHROW(connection.execute("VERIFY"));
}

}  // namespace
}  // namespace ostraca::test
