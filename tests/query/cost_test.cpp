#include "query/fleet.h"
#include "support/catch.h"
#include "support/results.h"

namespace ostraca::test::fleet {
namespace {

constexpr bool kLeaps = true;

/// The page of 20 next to the one at `offset`, by its token.
std::string page_beside(const std::string& select, int offset, bool before) {
  Result jump = database().query(select + " LIMIT 20 OFFSET ?", offset);
  return select + (before ? " LIMIT 20 BEFORE " + quote_value(jump.prev_token())
                          : " LIMIT 20 AFTER " + quote_value(jump.next_token()));
}

std::string id_of(const char* reference) {
  return database()
      .query("SELECT id FROM messages WHERE reference = ?", reference)
      .scalar<std::string>();
}

TEST_CASE("a scan is charged for every row") {
  Connection scanner = database().connect();
  scanner.use_shortcuts(false);
  Result result = scanner.query("SELECT COUNT(*) FROM readings");
  const auto rows = result.scalar<std::uint64_t>();
  CHECK(rows >= 500'000);
  CHECK(result.stats().entries_read >= rows);
  CHECK(result.stats().shards == 8);
}

TEST_CASE("counts of a table and of its key ranges read no rows") {
  check({
      {"SELECT COUNT(*) FROM readings", 50},
      {"SELECT COUNT(*) FROM messages", 50},
      {"SELECT COUNT(*) FROM readings WHERE device BETWEEN 100 AND 1500", 500},
      {"SELECT COUNT(*) FROM readings WHERE device = 77", 100, 1},
      {"SELECT COUNT(*) FROM readings WHERE device = 77 AND seq >= 40", 100, 1},
      {"SELECT COUNT(*) FROM messages WHERE id > " + id_of("m200000"), 500},
  });
}

TEST_CASE("counts of index ranges read no rows") {
  const std::string readings = "SELECT COUNT(*) FROM readings WHERE ";
  check({
      {readings + "taken >= '2025-02-10' AND taken < '2025-11-03'", 500, 8, "by_taken"},
      {readings + "taken < '2025-09-09 12:00:00'", 500, 8, "by_taken"},
      {readings + "site = 'site 4'", 100},
      {readings + "site = 'site 4' AND level BETWEEN 1000 AND 8000", 100, 1, "by_site"},
      {readings + "site = 'site 4' AND level IS NULL", 100, 1, "by_site"},
      {readings + "site IN ('site 1', 'site 7') AND level > 20.5", 200, 2, "by_site"},
      {"SELECT COUNT(*) FROM messages WHERE size > 12345", 500, 8, "by_size"},
      {"SELECT COUNT(*) FROM messages WHERE mailbox = 321", 100, 1, "by_mailbox"},
      {"SELECT COUNT(*) FROM messages WHERE reference >= 'm2' AND reference < 'm4'", 500},
  });
}

TEST_CASE("an OFFSET jumps in either direction") {
  check({
      {"SELECT * FROM readings ORDER BY taken LIMIT 20 OFFSET 333333", 5000, 8, "by_taken"},
      {"SELECT * FROM readings ORDER BY taken DESC LIMIT 20 OFFSET 444444", 5000, 8, "by_taken"},
      {"SELECT * FROM readings ORDER BY device, seq LIMIT 20 OFFSET 250000", 5000},
      {"SELECT * FROM readings ORDER BY device DESC, seq DESC LIMIT 20 OFFSET 499000", 5000},
      {"SELECT * FROM readings WHERE taken > '2025-03-01' ORDER BY taken LIMIT 20 OFFSET 200000",
       5000, 8, "by_taken"},
      {"SELECT * FROM messages ORDER BY id DESC LIMIT 20 OFFSET 400000", 5000},
      {"SELECT * FROM messages ORDER BY size LIMIT 20 OFFSET 123456", 5000, 8, "by_size"},
  });
}

TEST_CASE("an OFFSET jumps within an equality prefix") {
  const std::string site = "SELECT * FROM readings WHERE site = 'site 5' ORDER BY ";
  check({
      {site + "level DESC LIMIT 20 OFFSET 30000", 500, 8, "by_site"},
      {site + "level LIMIT 20 OFFSET 30000", 500, 8, "by_site"},
      {"SELECT * FROM readings WHERE device = 9 ORDER BY seq DESC LIMIT 5 OFFSET 240", 100, 1},
      {"SELECT * FROM messages WHERE mailbox = 9 ORDER BY id LIMIT 5 OFFSET 90", 80, 1},
  });
}

TEST_CASE("MIN and MAX read the ends of an index") {
  check({
      {"SELECT MIN(taken), MAX(taken) FROM readings", 100, 8, "by_taken", kLeaps},
      {"SELECT MAX(taken) FROM readings WHERE taken < '2025-06-05'", 100, 8, "by_taken"},
      {"SELECT MIN(device), MAX(device) FROM readings", 100},
      {"SELECT MAX(seq) FROM readings WHERE device = 5", 20, 1},
      {"SELECT MIN(level), MAX(level) FROM readings WHERE site = 'site 2'", 100},
      {"SELECT MIN(size), MAX(size), COUNT(*) FROM messages", 100, 8, "by_size", kLeaps},
      {"SELECT MAX(id) FROM messages WHERE mailbox = 44", 20, 1},
  });
}

TEST_CASE("bitmaps count rows and facets without reading them") {
  const std::string readings = "SELECT COUNT(*) FROM readings WHERE ";
  check({
      {readings + "kind = 'heat'", 1000, 8, "by_kind"},
      {readings + "kind = 'heat' AND healthy", 1000, 8, "by_health"},
      {readings + "kind IN ('flow', 'noise') OR NOT healthy", 2000, 8, "by_kind"},
      {readings + "kind IS NULL AND healthy IS NOT NULL", 2000, 8, "by_kind"},
      {readings + "NOT (kind = 'light' AND healthy)", 2000, 8, "by_kind"},
      {"SELECT kind, COUNT(*) FROM readings GROUP BY kind ORDER BY kind", 2000, 8, "by_kind"},
      {"SELECT kind, COUNT(*) FROM readings WHERE healthy GROUP BY 1 ORDER BY 2", 2000},
      {"SELECT kind, healthy, COUNT(*) FROM readings GROUP BY 1, 2 ORDER BY 1, 2", 3000},
      {"SELECT MIN(kind), MAX(kind), COUNT(DISTINCT kind) FROM readings", 2000, 8, "by_kind"},
      {"SELECT healthy, MAX(UPPER(kind)) FROM readings WHERE kind <> 'noise' GROUP BY 1 ORDER BY 1",
       3000, 8, "by_kind"},
  });
}

TEST_CASE("a bitmap filter combines with an ordered index") {
  const std::string filtered = " FROM readings WHERE kind = 'noise' AND NOT healthy";
  const std::string newest = "SELECT *" + filtered + " ORDER BY taken DESC";
  check({
      {newest + " LIMIT 20", 2000, 8, "by_kind"},
      {page_beside(newest, 9000, false), 2000, 8, "by_kind"},
      {"SELECT COUNT(*)" + filtered + " AND taken BETWEEN '2025-08-01' AND '2025-08-02'", 5000},
  });
}

TEST_CASE("a view's totals are read, not computed") {
  check({
      {"SELECT * FROM alarms", 10, 1},
      {"SELECT * FROM devices WHERE device = 123", 10, 1},
      {"SELECT * FROM monthly WHERE month = '2025-04-01' ORDER BY site", 50},
      {"SELECT SUM(spent) FROM monthly", 200},
      {"SELECT * FROM devices ORDER BY spent DESC LIMIT 10", 50, 8, "dearest"},
  });
}

TEST_CASE("an aggregate query on the table is answered from a view") {
  const std::string month = "DATE_TRUNC('month', taken)";
  check({
      {"SELECT " + month + ", site, COUNT(*), SUM(cost) FROM readings GROUP BY 1, 2 ORDER BY 1, 2",
       200, 8, "monthly"},
      {"SELECT site, AVG(level), MIN(level), MAX(level) FROM readings GROUP BY site ORDER BY site",
       200, 8, "monthly"},
      {"SELECT SUM(cost), AVG(level) FROM readings", 200, 8, "monthly"},
      {"SELECT DATE_TRUNC('quarter', taken), SUM(cost) FROM readings WHERE YEAR(taken) = 2025 "
       "GROUP BY 1 ORDER BY 1",
       200, 8, "monthly"},
      {"SELECT site, SUM(cost) FROM readings WHERE " + month +
           " = '2025-05-01' GROUP BY site HAVING COUNT(*) > 10 ORDER BY 2",
       50, 8, "monthly"},
      {"SELECT SUM(cost) FROM readings WHERE site <> 'site 3'", 200, 8, "monthly"},
      {"SELECT COUNT(*), SUM(cost) FROM readings WHERE level > 9000", 10, 1, "alarms"},
      {"SELECT COUNT(DISTINCT kind) FROM readings WHERE device = 8 GROUP BY device", 10, 1,
       "devices"},
      {"SELECT device, SUM(cost) FROM readings GROUP BY device ORDER BY 2 DESC LIMIT 10", 50, 8,
       "dearest"},
  });
}

TEST_CASE("a deep page by token costs what the first page does") {
  const std::string by_time = "SELECT * FROM readings ORDER BY taken DESC";
  const std::string by_level = "SELECT * FROM readings WHERE site = 'site 6' ORDER BY level DESC";
  const std::string by_id = "SELECT * FROM messages ORDER BY id";
  check({
      {by_time + " LIMIT 20", 100},
      {by_time + " LIMIT 20 BEFORE NULL", 100, 8, "by_taken", kLeaps},
      {page_beside(by_time, 200'000, false), 100},
      {page_beside(by_time, 400'000, true), 100},
      {by_level + " LIMIT 20", 100},
      {page_beside(by_level, 40'000, false), 100},
      {by_id + " LIMIT 20", 100},
      {page_beside(by_id, 300'000, true), 100},
  });
}

TEST_CASE("a read by gene ID or by shard key touches one shard") {
  check({
      {"SELECT * FROM messages WHERE id = " + id_of("m4321"), 2, 1},
      {"SELECT * FROM messages WHERE mailbox = 4321 ORDER BY id DESC LIMIT 10", 30, 1},
      {"SELECT * FROM readings WHERE device = 55 AND seq = 200", 2, 1},
      {"SELECT * FROM readings WHERE device = 55.0 ORDER BY seq DESC LIMIT 10", 20, 1},
      {"SELECT * FROM readings WHERE device IN (55, 56) AND seq = 200 ORDER BY device", 10, 2},
      {"SELECT * FROM messages WHERE reference = 'm4321'", 10, 2},
  });
}

}  // namespace
}  // namespace ostraca::test::fleet
