#include <algorithm>
#include <array>

#include "api/shop.h"
#include "support/random.h"
#include "support/threads.h"

namespace ostraca::test {
namespace {

constexpr int kRows = 60'000;

constexpr std::array kBuilds = {
    "CREATE INDEX built ON parts (bin, serial DESC)",
    "CREATE UNIQUE INDEX built ON parts (bin, serial)",
    "CREATE BITMAP INDEX built ON parts (bin)",
    "CREATE MATERIALIZED VIEW built AS"
    " SELECT bin, COUNT(*) AS n, MAX(serial) AS last FROM parts GROUP BY bin",
};

/// Any of the builds can answer it.
constexpr const char* kCount = "SELECT COUNT(*) FROM parts WHERE bin = 3";

/// A table that takes a build many steps.
struct Warehouse {
  Warehouse() {
    db.execute("CREATE TABLE parts (id BIGINT PRIMARY KEY, bin BIGINT, serial BIGINT, label TEXT)");
    Random random(1);
    Loader loader = db.load("parts");
    for (int id = 0; id < kRows; ++id) {
      loader.add(id, id % 10, id, std::to_string(random.next()) + std::to_string(random.next()));
    }
    loader.finish();
  }

  /// Runs `action` on another thread while a build stands still, once it is part done.
  void when_midway(std::function<void()> action) {
    builder.on_progress([action = std::move(action), done = false](const Progress& at) mutable {
      if (at.done > kRows / 3 && !std::exchange(done, true)) {
        on_threads(1, [&](int /*thread*/) { action(); });
      }
    });
  }

  void check_nothing_left() const {
    CHECK(count_rows(db, "ostraca_jobs") == 0);
    CHECK(!plan_names(db, kCount, "built"));
    CHECK_NOTHROW(db.execute("VERIFY"));
    CHECK_NOTHROW(db.execute("CREATE TABLE built (a BIGINT)"));
  }

  std::int64_t bytes_in_shards() const {
    db.execute("CHECKPOINT");
    return db.query("SELECT SUM(bytes) FROM ostraca_shards").scalar<std::int64_t>();
  }

  TempFolder folder;
  Database db = Database::open(folder.path(), {.shards = 4, .memory = 8 << 20});
  Connection builder = db.connect();
};

TEST_CASE_METHOD(Warehouse, "a build takes in what others write meanwhile") {
  const char* build = GENERATE(from_range(kBuilds));
  INFO(build);
  Repeater writer([&, random = Random(2), serial = kRows]() mutable {
    const int id = random.below(kRows);
    ++serial;
    db.transact([&](Transaction& tx) {
      tx.table("parts").erase(id);
      tx.table("parts").update(random.below(kRows), {{"bin", id % 7}});
      tx.table("parts").insert(serial, id % 10, serial, "new");
    });
  });
  // This much commits midway even if the writer above never gets a turn.
  when_midway([&] { db.execute("UPDATE parts SET bin = 3 WHERE id % 1000 = 1"); });
  builder.execute(build);
  writer.stop();

  CHECK(plan_names(db, kCount, "built"));
  builder.use_shortcuts(false);
  CHECK(lines_of(db.query(kCount)) == lines_of(builder.query(kCount)));
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Warehouse, "an unfinished build is listed, and no query uses it") {
  const char* build = GENERATE(from_range(kBuilds));
  INFO(build);
  Lines jobs;
  bool used = true;
  when_midway([&] {
    jobs = lines_of(
        db.query("SELECT name, table_name, rows_done BETWEEN 1 AND rows_total - 1, rows_total"
                 " FROM ostraca_jobs"));
    used = plan_names(db, kCount, "built");
  });
  builder.execute(build);
  CHECK(jobs == Lines{"built|parts|true|60000"});
  CHECK(!used);
  CHECK(count_rows(db, "ostraca_jobs") == 0);
}

TEST_CASE_METHOD(Warehouse, "builds, VERIFY and REINDEX report their progress") {
  std::vector<std::uint64_t> done;
  builder.on_progress([&](const Progress& progress) {
    CHECK(!progress.task.empty());
    CHECK(progress.total >= kRows);
    done.push_back(progress.done);
  });
  for (const char* sql : {kBuilds[0], "REINDEX built", "VERIFY"}) {
    INFO(sql);
    done.clear();
    builder.execute(sql);
    CHECK(done.size() > 1);
    CHECK(std::ranges::is_sorted(done));
  }
}

TEST_CASE_METHOD(Warehouse, "builds, VERIFY and REINDEX count the rows and shards that they read") {
  for (const char* sql : {kBuilds[0], "REINDEX built", "REINDEX parts", "VERIFY"}) {
    INFO(sql);
    const Stats stats = db.query(sql).stats();
    CHECK(stats.entries_read >= kRows);
    CHECK(stats.shards == 4);
  }
}

TEST_CASE_METHOD(Warehouse, "a cancelled or interrupted build leaves nothing behind") {
  const char* build = GENERATE(from_range(kBuilds));
  INFO(build);
  SECTION("CANCEL JOB") {
    when_midway([&] { db.execute("CANCEL JOB built"); });
  }
  SECTION("interrupt") {
    when_midway([&] { builder.interrupt(); });
  }
  check_error(ErrorCode::Cancelled, "", [&] { builder.execute(build); });
  check_nothing_left();
}

TEST_CASE_METHOD(Warehouse, "a UNIQUE build that meets a duplicate names it and leaves nothing") {
  db.execute("UPDATE parts SET serial = 54321 WHERE id = 7");
  check_error(ErrorCode::Constraint, "54321",
              [&] { db.execute("CREATE UNIQUE INDEX built ON parts (serial)"); });
  check_nothing_left();
}

TEST_CASE_METHOD(Warehouse, "a duplicate written during a UNIQUE build fails one of the two") {
  const int copied = GENERATE(range(0, 6));
  int failures = 0;
  const auto attempt = [&](const Session& session, const std::string& sql) {
    try {
      session.execute(sql);
    } catch (const Error& error) {
      failures += error.code() == ErrorCode::Constraint ? 1 : 100;
    }
  };
  when_midway([&] {
    attempt(db, "UPDATE parts SET serial = id - 100 WHERE id = " + std::to_string(100 + copied));
  });
  attempt(builder, "CREATE UNIQUE INDEX built ON parts (serial)");
  CHECK(failures == 1);
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Warehouse, "DROP frees the space") {
  const std::int64_t table_alone = bytes_in_shards();
  db.execute("CREATE INDEX built ON parts (label)");
  const std::int64_t index_bytes = bytes_in_shards() - table_alone;
  REQUIRE(index_bytes > 1 << 20);

  db.execute("DROP INDEX built");
  CHECK(bytes_in_shards() < table_alone + index_bytes / 4);
  db.execute("DROP TABLE parts");
  CHECK(bytes_in_shards() < table_alone / 4);
}

}  // namespace
}  // namespace ostraca::test
