#include <chrono>
#include <thread>

#include "crash/child.h"
#include "support/catch.h"
#include "support/errors.h"
#include "support/jobs.h"
#include "support/temp_folder.h"

namespace ostraca::crash {
namespace {

constexpr int kRows = 100'000;
constexpr Options kOptions = {.shards = 4, .memory = 8 << 20};

void create_parts(const std::filesystem::path& folder) {
  const Database database = Database::open(folder, kOptions);
  database.execute("CREATE TABLE parts (id BIGINT PRIMARY KEY, bin BIGINT, serial BIGINT)");
  Loader loader = database.load("parts");
  for (int id = 0; id < kRows; ++id) {
    loader.add(id, id % 10, -id);
  }
  loader.finish();
}

TEST_CASE("child: stop in the middle of a build", "[.]") {
  const Database database = Database::open(Child::folder(), kOptions);
  Connection connection = database.connect();
  connection.on_progress([](const Progress& progress) {
    while (progress.done > kRows / 3) {
      Child::report({.number = static_cast<std::int64_t>(progress.done)});
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
  });
  connection.execute(Child::task());
}

TEST_CASE("a build that is killed midway resumes after reopening") {
  struct Build {
    std::string definition;
    std::string condition;  ///< One that 10,000 rows meet.
  };
  const Build build = GENERATE(
      Build{"CREATE INDEX built ON parts (bin)", "bin = 3"},
      Build{"CREATE UNIQUE INDEX built ON parts (serial)", "serial > -10000"},
      Build{"CREATE BITMAP INDEX built ON parts (bin)", "bin = 3"},
      Build{"CREATE MATERIALIZED VIEW built AS SELECT bin, COUNT(*) AS n FROM parts GROUP BY bin",
            "bin = 3"});
  const std::string count = "SELECT COUNT(*) FROM parts WHERE " + build.condition;
  INFO(build.definition);
  const test::TempFolder folder;
  create_parts(folder.path());

  Child child("child: stop in the middle of a build", folder.path(), build.definition);
  REQUIRE(child.next_report().has_value());
  REQUIRE(child.kill());
  {
    const Database reader = Database::open(folder.path(), {.read_only = true});
    const std::optional<Row> job = reader.query("SELECT * FROM ostraca_jobs").first();
    REQUIRE(job.has_value());
    CHECK(job->get<std::string>("name") == "built");
    CHECK(job->get<std::string>("table_name") == "parts");
    CHECK(job->get<int>("rows_done") > 0);
    CHECK(job->get<int>("rows_done") < kRows);
    CHECK(!test::plan_names(reader, count, "built"));
    CHECK(reader.query(count).scalar<int>() == 10'000);
  }

  const Database database = Database::open(folder.path(), kOptions);
  database.execute("DELETE FROM parts WHERE id IN (3, 13)");
  REQUIRE(test::wait_for_jobs(database));
  CHECK(test::plan_names(database, count, "built"));
  CHECK(database.query(count).scalar<int>() == 9'998);
  CHECK_NOTHROW(database.execute("VERIFY"));
}

TEST_CASE("IF NOT EXISTS returns only when a build that was killed has its outcome") {
  const test::TempFolder folder;
  create_parts(folder.path());
  const std::string create = "CREATE UNIQUE INDEX IF NOT EXISTS built ON parts (serial)";
  Child child("child: stop in the middle of a build", folder.path(), create);
  REQUIRE(child.next_report().has_value());
  REQUIRE(child.kill());

  const Database database = Database::open(folder.path(), kOptions);
  database.execute(create);
  CHECK(database.query("SELECT COUNT(*) FROM ostraca_jobs").scalar<int>() == 0);
  test::check_error(ErrorCode::Constraint, "built",
                    [&] { database.execute("INSERT INTO parts VALUES (-1, 0, ?)", 1 - kRows); });
}

TEST_CASE("a second process is told that the database is in use") {
  const test::TempFolder folder;
  create_parts(folder.path());
  Child child("child: stop in the middle of a build", folder.path(),
              "CREATE INDEX built ON parts (bin)");
  REQUIRE(child.next_report().has_value());
  test::check_error(ErrorCode::InUse, "in use", [&] { Database::open(folder.path()); });
  test::check_error(ErrorCode::InUse, "in use",
                    [&] { Database::open(folder.path(), {.read_only = true}); });
}

}  // namespace
}  // namespace ostraca::crash
