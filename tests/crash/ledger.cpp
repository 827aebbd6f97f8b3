#include "crash/ledger.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/random.h"

namespace ostraca::crash::ledger {
namespace {

constexpr std::int64_t kSettledAfter = 3;
constexpr std::int64_t kDeletedAfter = 40;
constexpr std::int64_t kLargeBatchRows = 4000;

struct Entry {
  std::int64_t id = 0;
  std::int64_t owner = 0;
  std::string code;
  std::int64_t amount = 0;
};

std::int64_t first_id(int writer) {
  return std::int64_t{writer} << 48;
}

std::vector<Entry> batch_of(int writer, std::int64_t number) {
  const std::int64_t first = first_id(writer) + (number << 16);
  test::Random random(first);
  const std::int64_t size = random.below(250) == 0 ? kLargeBatchRows : random.between(2, 12);
  std::vector<Entry> batch;
  for (std::int64_t id = first; id < first + size; ++id) {
    batch.push_back({id, random.below(500), fmt::format("code {}", id), random.below(1000)});
  }
  return batch;
}

void insert_batch(const Transaction& transaction, int writer, std::int64_t number) {
  const std::string note(150, 'n');
  const auto add_all = [&](const auto& add) {
    for (const Entry& entry : batch_of(writer, number)) {
      add(entry.id, writer, number, entry.owner, entry.code, "open", entry.amount, note);
    }
  };
  if (number % 7 == 0) {
    Loader loader = transaction.load("entries");
    add_all([&](const auto&... values) { loader.add(values...); });
    loader.finish();
  } else {
    const Table entries = transaction.table("entries");
    add_all([&](const auto&... values) { entries.insert(values...); });
  }
}

}  // namespace

void create(const Database& database) {
  database.execute_script(R"(
      CREATE TABLE progress (writer BIGINT PRIMARY KEY, commits BIGINT);
      CREATE TABLE entries (id BIGINT PRIMARY KEY, writer BIGINT, batch BIGINT, owner BIGINT,
                            code TEXT UNIQUE, state TEXT, amount BIGINT, note TEXT)
        SHARD BY HASH (owner);
      CREATE GLOBAL INDEX by_batch ON entries (writer, batch);
      CREATE LOCAL INDEX by_owner ON entries (owner, amount DESC) INCLUDE (state);
      CREATE BITMAP INDEX by_state ON entries (state);
      CREATE BITMAP INDEX by_writer ON entries (writer);
      CREATE MATERIALIZED VIEW writer_totals AS
        SELECT writer, COUNT(*) AS n, MIN(amount) AS least FROM entries GROUP BY writer;
      CREATE MATERIALIZED VIEW owner_totals AS
        SELECT owner, SUM(amount) AS total FROM entries GROUP BY owner;
      CREATE INDEX top_owners ON owner_totals (total DESC);)");
  for (int writer = 0; writer < kWriters; ++writer) {
    database.table("progress").insert(writer, 0);
  }
}

std::int64_t commits_of(const Database& database, int writer) {
  return database.table("progress").get(writer).value().get<std::int64_t>("commits");
}

void commit(const Database& database, int writer, std::int64_t number) {
  database.transact([&](Transaction& transaction) {
    insert_batch(transaction, writer, number);
    transaction.execute(
        "UPDATE entries SET owner = owner + 1, code = code || '!', state = 'settled',"
        " amount = -amount WHERE writer = ? AND batch = ?",
        writer, number - kSettledAfter);
    transaction.execute("DELETE FROM entries WHERE writer = ? AND batch = ?", writer,
                        number - kDeletedAfter);
    transaction.table("progress").update(writer, {{"commits", number}});
  });
}

void rebuild_extras(const Database& database) {
  database.execute_script(R"(
      DROP INDEX IF EXISTS by_amount;
      CREATE INDEX by_amount ON entries (amount);
      DROP MATERIALIZED VIEW IF EXISTS state_totals;
      CREATE MATERIALIZED VIEW state_totals AS
        SELECT state, COUNT(DISTINCT owner) AS owners FROM entries GROUP BY state;)");
}

test::Lines rows_of(const Database& database, int writer) {
  return test::lines_of(database.query(
      "SELECT id, owner, code, state, amount FROM entries WHERE id >= ? AND id < ? ORDER BY id",
      first_id(writer), first_id(writer + 1)));
}

test::Lines expected_rows(int writer, std::int64_t commits) {
  test::Lines rows;
  const std::int64_t oldest = std::max<std::int64_t>(1, commits - kDeletedAfter + 1);
  for (std::int64_t number = oldest; number <= commits; ++number) {
    const bool settled = number <= commits - kSettledAfter;
    for (const auto& [id, owner, code, amount] : batch_of(writer, number)) {
      rows.push_back(settled ? fmt::format("{}|{}|{}!|settled|{}", id, owner + 1, code, -amount)
                             : fmt::format("{}|{}|{}|open|{}", id, owner, code, amount));
    }
  }
  return rows;
}

std::vector<std::int64_t> counts_of(const Database& database, int writer) {
  const auto count = [&](const char* sql, const auto&... values) {
    return database.query(sql, values...).template scalar<std::int64_t>();
  };
  return {count("SELECT COUNT(*) FROM entries WHERE id >= ? AND id < ?", first_id(writer),
                first_id(writer + 1)),
          count("SELECT COUNT(*) FROM entries WHERE writer = ? AND batch > 0", writer),
          count("SELECT COUNT(*) FROM entries WHERE writer = ? AND state IS NOT NULL", writer),
          count("SELECT COALESCE(SUM(n), 0) FROM writer_totals WHERE writer = ?", writer)};
}

}  // namespace ostraca::crash::ledger
