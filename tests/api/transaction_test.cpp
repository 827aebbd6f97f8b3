#include <atomic>
#include <stdexcept>

#include "api/shop.h"
#include "support/random.h"
#include "support/threads.h"

namespace ostraca::test {
namespace {

/// Reads, then writes what it computed, so only serializable commits keep the total.
void move_stock(const Transaction& tx, int from, int to, int amount) {
  const int available = stock_of(tx, from);
  if (available >= amount) {
    tx.execute("UPDATE items SET stock = ? WHERE id = ?", available - amount, from);
    tx.execute("UPDATE items SET stock = ? WHERE id = ?", stock_of(tx, to) + amount, to);
  }
}

TEST_CASE_METHOD(Shop, "transfers from many threads balance in every snapshot") {
  std::atomic<int> unbalanced = 0;
  Repeater auditor([&] {
    for (const char* sql : {"SELECT SUM(stock + 0) FROM items", "SELECT SUM(stock) FROM shelves"}) {
      unbalanced += db.query(sql).scalar<int>() == 1000 ? 0 : 1;
    }
  });
  on_threads(8, [&](int thread) {
    Random random(thread);
    for (int round = 0; round < 100; ++round) {
      const int from = random.between(1, 10);
      const int to = random.between(1, 10);
      const int amount = random.between(1, 60);
      db.transact([&](Transaction& tx) { move_stock(tx, from, to, amount); });
    }
  });
  auditor.stop();
  CHECK(unbalanced == 0);
  reopen();
  CHECK(lines_of(db.query("SELECT SUM(stock), MIN(stock) >= 0 FROM items")) == Lines{"1000|true"});
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "of the threads that insert one unique value, one succeeds") {
  std::atomic<int> refused = 0;
  on_threads(6, [&](int thread) {
    for (int name = 0; name < 30; ++name) {
      try {
        db.table("items").insert(100 + 6 * name + thread, std::to_string(name), thread, 1, 1);
      } catch (const Error& error) {
        refused += error.code() == ErrorCode::Constraint ? 1 : 0;
      }
    }
  });
  CHECK(refused == 5 * 30);
  CHECK(count_rows(db, "items") == 40);
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "transact sees its own writes and returns what its body returns") {
  const int seen = db.transact([&](Transaction& tx) {
    tx.execute("DELETE FROM items WHERE shelf = 1");
    CHECK(count_rows(db, "items") == 10);
    CHECK(count_rows(tx, "items") == 6);
    return tx.query("SELECT SUM(n) FROM shelves").scalar<int>();
  });
  CHECK(seen == 6);
  CHECK(count_rows(db, "items") == 6);
}

TEST_CASE_METHOD(Shop, "an exception rolls transact back and passes through") {
  const Lines before = contents();
  const auto body = [](Transaction& tx) {
    tx.execute("DELETE FROM items");
    throw std::logic_error("changed my mind");
  };
  CHECK_THROWS_AS(db.transact(body), std::logic_error);
  CHECK(contents() == before);
}

TEST_CASE_METHOD(Shop, "a failed statement leaves its transaction as it was") {
  db.transact([](Transaction& tx) {
    tx.execute("UPDATE items SET stock = 1 WHERE id = 1");
    check_error(ErrorCode::Constraint, "by_name",
                [&] { tx.execute("UPDATE items SET stock = 2, name = 'same'"); });
    tx.execute("UPDATE items SET stock = stock + 1 WHERE id = 2");
  });
  CHECK(lines_of(db.query("SELECT stock FROM items ORDER BY id LIMIT 3")) ==
        Lines{"1", "101", "100"});
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "transact runs its body again after a conflict") {
  int runs = 0;
  db.transact([&](Transaction& tx) {
    const int stock = stock_of(tx, 1);
    if (++runs == 1) {
      on_threads(1, [&](int /*thread*/) { db.execute("UPDATE items SET stock = 7 WHERE id = 1"); });
    }
    tx.execute("UPDATE items SET stock = ? WHERE id = 2", stock);
  });
  CHECK(runs == 2);
  CHECK(stock_of(db, 2) == 7);
}

TEST_CASE_METHOD(Shop, "transact finishes against a writer that never pauses") {
  Repeater rival([&] { db.execute("UPDATE items SET stock = stock + 1 WHERE id = 1"); });
  const int copied = db.transact([&](Transaction& tx) {
    const int stock = stock_of(tx, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    tx.execute("UPDATE items SET stock = ? WHERE id = 2", stock);
    return stock;
  });
  rival.stop();
  CHECK(stock_of(db, 2) == copied);
}

TEST_CASE_METHOD(Shop, "inside transact, any other way to write is an error") {
  const Statement prepared = db.prepare("DELETE FROM items");
  db.transact([&](Transaction& tx) {
    check_error(ErrorCode::Misuse, "transact", [&] { db.execute("DELETE FROM items"); });
    check_error(ErrorCode::Misuse, "transact", [&] { prepared.execute(); });
    check_error(ErrorCode::Misuse, "transact", [&] { db.table("items").erase(1); });
    check_error(ErrorCode::Misuse, "transact", [&] { db.load("items"); });
    check_error(ErrorCode::Misuse, "transact", [&] { db.connect().execute("DROP INDEX by_name"); });
    check_error(ErrorCode::Misuse, "transact",
                [&] { db.transact([&](Transaction& inner) { inner.execute(prepared); }); });
    check_error(ErrorCode::Misuse, "transact", [&] { tx.execute("COMMIT"); });
  });
  CHECK(count_rows(db, "items") == 10);
}

TEST_CASE_METHOD(Shop, "a handle from a finished transaction throws") {
  const Table items = db.transact([](Transaction& tx) { return tx.table("items"); });
  check_error(ErrorCode::Misuse, "transaction", [&] { items.erase(1); });
  CHECK(count_rows(db, "items") == 10);
}

TEST_CASE_METHOD(Shop, "a transaction larger than the memory budget commits or rolls back whole") {
  reopen({.memory = 8 << 20});
  const bool commit = GENERATE(true, false);
  const Connection connection = db.connect();
  const Table items = connection.table("items");
  connection.execute("BEGIN");
  for (int id = 11; id <= 12'000; ++id) {
    items.insert(id, std::to_string(id) + std::string(400, 'x'), id % 50, 1, 1);
  }
  check_error(ErrorCode::Constraint, "duplicate",
              [&] { connection.execute("UPDATE items SET id = id % 11000"); });
  CHECK(count_rows(connection, "items") == 12'000);
  CHECK(count_rows(db, "items") == 10);
  connection.execute(commit ? "COMMIT" : "ROLLBACK");
  reopen();
  CHECK(count_rows(db, "items") == (commit ? 12'000 : 10));
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "only a committed key moves the generator") {
  db.execute("CREATE TABLE tags (id INTEGER PRIMARY KEY, label TEXT UNIQUE)");
  db.execute("INSERT INTO tags (label) VALUES ('a')");
  CHECK_THROWS(db.execute("INSERT INTO tags VALUES (?, 'a')", INT64_MAX));
  const Connection connection = db.connect();
  connection.execute_script("BEGIN; INSERT INTO tags VALUES (900, 'b'); ROLLBACK; BEGIN");
  CHECK_THROWS(connection.execute("INSERT INTO tags VALUES (800, 'b'), (NULL, 'a')"));
  connection.execute_script("INSERT INTO tags VALUES (NULL, 'b'), (50, 'c'), (NULL, 'd'); COMMIT");
  db.execute("INSERT INTO tags VALUES (70, 'e')");
  reopen();
  db.execute("INSERT INTO tags (label) VALUES ('f')");
  CHECK(lines_of(db.query("SELECT id FROM tags ORDER BY label")) ==
        Lines{"1", "2", "50", "51", "70", "71"});
}

TEST_CASE_METHOD(Shop, "a table that was rolled back leaves no counter to the next one") {
  db.connect().execute_script(R"(
      BEGIN;
      CREATE TABLE undone (id BIGINT PRIMARY KEY, owner BIGINT) SHARD BY GENE (owner);
      INSERT INTO undone (owner) VALUES (1);
      ROLLBACK;)");
  db.execute("CREATE TABLE tags (id INTEGER PRIMARY KEY, label TEXT)");
  db.execute("INSERT INTO tags (label) VALUES ('a')");
  CHECK(db.query("SELECT id FROM tags").scalar<std::int64_t>() == 1);
}

TEST_CASE_METHOD(Shop, "a transaction that keeps writers out follows its connection's thread") {
  const Connection connection = db.connect();
  on_threads(1,
             [&](int /*thread*/) { connection.execute_script("BEGIN; CREATE TABLE t (a INT)"); });
  connection.execute("INSERT INTO t VALUES (1)");
  check_error(ErrorCode::Misuse, "another transaction open",
              [&] { db.execute("DELETE FROM items"); });
  connection.execute("COMMIT");
  CHECK(db.query("SELECT COUNT(*) FROM t").scalar<int>() == 1);
}

}  // namespace
}  // namespace ostraca::test
