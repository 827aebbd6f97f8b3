#include "query/fleet.h"

#include <fmt/core.h>

#include <array>

#include "support/catch.h"
#include "support/random.h"
#include "support/results.h"
#include "support/temp_folder.h"

namespace ostraca::test::fleet {
namespace {

using namespace std::chrono_literals;

constexpr int kRows = 540'000;
constexpr int kDevices = 2000;
constexpr int kMailboxes = 5000;
constexpr Date kFirstDay = 2025y / 1 / 1;

constexpr const char* kSchema = R"(
    CREATE TABLE readings (device BIGINT, seq BIGINT, site TEXT NOT NULL, kind TEXT,
                           healthy BOOLEAN, level BIGINT, cost DECIMAL(10,2), taken TIMESTAMP,
                           PRIMARY KEY (device, seq))
      SHARD BY HASH (device);
    CREATE INDEX by_taken ON readings (taken);
    CREATE GLOBAL INDEX by_site ON readings (site, level DESC);
    CREATE BITMAP INDEX by_kind ON readings (kind);
    CREATE BITMAP INDEX by_health ON readings (healthy);
    CREATE MATERIALIZED VIEW monthly AS
      SELECT DATE_TRUNC('month', taken) AS month, site, COUNT(*) AS n, SUM(cost) AS spent,
             AVG(level) AS mean, MIN(level) AS low, MAX(level) AS high
      FROM readings GROUP BY 1, 2;
    CREATE MATERIALIZED VIEW devices AS
      SELECT device, SUM(cost) AS spent, COUNT(DISTINCT kind) AS kinds FROM readings GROUP BY device;
    CREATE INDEX dearest ON devices (spent DESC);
    CREATE MATERIALIZED VIEW alarms AS
      SELECT COUNT(*) AS n, SUM(cost) AS spent FROM readings WHERE level > 9000;

    CREATE TABLE messages (id BIGINT PRIMARY KEY, mailbox BIGINT NOT NULL, reference TEXT UNIQUE,
                           size BIGINT)
      SHARD BY GENE (mailbox);
    CREATE LOCAL INDEX by_mailbox ON messages (mailbox, id DESC);
    CREATE LOCAL INDEX by_size ON messages (size DESC);)";

void load_readings(const Database& database, Random& random) {
  const std::array<Value, 6> kinds = {"heat", "heat", "flow", "noise", "light", nullptr};
  const std::array<Value, 5> healths = {true, true, true, false, nullptr};
  Loader loader = database.load("readings");
  for (int row = 0; row < kRows; ++row) {
    const int device = row % kDevices;
    const Value level = random.percent(5) ? Value() : Value(random.below(10'000));
    // Three readings share each time, so pages end among ties.
    loader.add(device, row / kDevices, fmt::format("site {}", device % 12), random.pick(kinds),
               random.pick(healths), level, Decimal{random.below(5000), 2},
               kFirstDay + row / 3 * 170s);
  }
  loader.finish();
}

void load_messages(const Database& database, Random& random) {
  Loader loader = database.load("messages", {"mailbox", "reference", "size"});
  for (int row = 0; row < kRows; ++row) {
    loader.add(row % kMailboxes, fmt::format("m{}", row), random.below(100'000));
  }
  loader.finish();
}

class Fleet {
 public:
  Fleet() {
    database.execute_script(kSchema);
    load_readings(database, random_);
    load_messages(database, random_);
    database.execute_script(R"(
        DELETE FROM readings WHERE taken BETWEEN '2025-06-01' AND '2025-06-08';
        DELETE FROM messages WHERE size BETWEEN 50000 AND 52000;)");
  }

  /// Among them are deletes at the ends of indexes, which MIN, MAX and first pages must not wade
  /// through.
  void change_rows() {
    ++round_;
    const int device = kDevices - 10 * round_;
    database.execute("DELETE FROM readings WHERE taken < ?", kFirstDay + round_ * 12h);
    database.execute("DELETE FROM readings WHERE device IN (?, ?)", device, device + 1);
    database.execute(
        "UPDATE readings SET level = level / 2, kind = 'flow', healthy = NOT healthy,"
        " cost = cost + 1, taken = '2025-07-04' WHERE device BETWEEN ? AND ?",
        device + 2, device + 6);
    database.execute("UPDATE readings SET device = device + ? WHERE device = ?", kDevices,
                     device + 7);
    database.execute("DELETE FROM messages WHERE size >= ?", 100'000 - 100 * round_);
    database.execute("UPDATE messages SET size = size / 2 WHERE mailbox BETWEEN ? AND ?",
                     10 * round_, 10 * round_ + 9);
  }

 private:
  TempFolder folder_;
  Random random_{1};
  int round_ = 0;

 public:
  const Database database = Database::open(folder_.path(), {.shards = 8, .memory = 512 << 20});
};

Fleet& fleet() {
  static Fleet loaded;
  return loaded;
}

void check_cost(const Pin& pin, const Lines& expected, bool checkpointed) {
  constexpr std::uint64_t kMostEntries = 5000;
  const std::string plan = text_of(lines_of(database().query("EXPLAIN " + pin.sql)));
  INFO(pin.sql << "\n" << plan);
  Result result = database().query(pin.sql);
  CHECK(lines_of(result) == expected);
  CHECK(result.stats().entries_read > 0);
  CHECK(result.stats().entries_read <= kMostEntries);
  if (checkpointed || !pin.leaps) {
    CHECK(result.stats().entries_read <= pin.entries);
  }
  CHECK(result.stats().shards <= pin.shards);
  CHECK(plan.find(pin.structure) != std::string::npos);
}

}  // namespace

const Database& database() {
  return fleet().database;
}

void check(const std::vector<Pin>& pins) {
  fleet().change_rows();
  Connection scanner = database().connect();
  scanner.use_shortcuts(false);
  std::vector<Lines> answers;
  for (const Pin& pin : pins) {
    INFO("before a checkpoint: " << pin.sql);
    answers.push_back(lines_of(scanner.query(pin.sql)));
    CHECK(!answers.back().empty());
    check_cost(pin, answers.back(), false);
  }
  database().execute("CHECKPOINT");
  for (std::size_t index = 0; index < pins.size(); ++index) {
    INFO("after a checkpoint");
    check_cost(pins[index], answers[index], true);
  }
}

}  // namespace ostraca::test::fleet
