#include "api/shop.h"
#include "support/threads.h"

namespace ostraca::test {
namespace {

TEST_CASE_METHOD(Shop, "only a connection holds BEGIN and COMMIT") {
  check_refused(ErrorCode::Misuse, "connect", "BEGIN");
  const Connection connection = db.connect();
  check_error(ErrorCode::Misuse, "transaction", [&] { connection.execute("COMMIT"); });
  connection.execute_script("BEGIN; UPDATE items SET stock = 1");
  check_error(ErrorCode::Misuse, "transaction", [&] { connection.execute("BEGIN"); });
  CHECK(connection.in_transaction());
  CHECK(stock_of(db, 1) == 100);
  connection.execute("COMMIT");
  CHECK(!connection.in_transaction());
  CHECK(stock_of(db, 1) == 1);
}

TEST_CASE_METHOD(Shop, "ROLLBACK, destruction and assignment all undo a transaction") {
  const Lines before = contents();
  Connection connection = db.connect();
  connection.execute_script("BEGIN; DELETE FROM items; CREATE TABLE other (a BIGINT); ROLLBACK");
  db.connect().execute_script("BEGIN; DROP TABLE items CASCADE");
  connection.execute_script("BEGIN; DROP INDEX by_name; DELETE FROM items");
  connection = db.connect();
  CHECK(contents() == before);
  CHECK_NOTHROW(db.execute("CREATE TABLE other (a BIGINT)"));
}

TEST_CASE_METHOD(Shop, "a read-only transaction keeps one snapshot and refuses writes") {
  const Connection connection = db.connect();
  connection.execute("BEGIN READ ONLY");
  CHECK(stock_of(connection, 1) == 100);
  db.execute_script("DELETE FROM items; CHECKPOINT");
  CHECK(count_rows(connection, "items") == 10);
  CHECK(count_rows(connection, "shelves") == 3);
  check_error(ErrorCode::ReadOnly, "READ ONLY", [&] { connection.execute("DELETE FROM items"); });
  connection.execute("COMMIT");
  CHECK(count_rows(connection, "items") == 0);
}

TEST_CASE_METHOD(Shop, "a commit conflicts when another changed what it read") {
  using Race = std::pair<std::string, std::string>;
  const Race race = GENERATE(
      Race{"SELECT stock FROM items WHERE id = 1", "UPDATE items SET stock = 0 WHERE id = 1"},
      Race{"SELECT * FROM items WHERE id = 11", "INSERT INTO items (id, name) VALUES (11, 'new')"},
      Race{"SELECT COUNT(*) FROM items", "DELETE FROM items WHERE id = 1"},
      Race{"SELECT MAX(name) FROM items", "UPDATE items SET name = 'z' WHERE id = 1"},
      Race{"SELECT id FROM items WHERE name > 'x'", "UPDATE items SET name = 'z' WHERE id = 1"},
      Race{"SELECT id FROM items ORDER BY id LIMIT 1 OFFSET 4", "DELETE FROM items WHERE id = 1"},
      Race{"SELECT COUNT(*) FROM items WHERE price = 1.5", "DELETE FROM items WHERE id = 1"},
      Race{"SELECT stock FROM shelves WHERE shelf = 1", "UPDATE items SET stock = 0 WHERE id = 1"});
  INFO(race.first);
  db.execute("CREATE BITMAP INDEX by_price ON items (price)");
  const Connection connection = db.connect();
  connection.execute("BEGIN");
  connection.execute(race.first);
  connection.execute("UPDATE items SET stock = 7 WHERE id = 8");
  db.execute(race.second);

  bool retryable = false;
  try {
    connection.execute("COMMIT");
  } catch (const Error& error) {
    retryable = error.retryable();
  }
  CHECK(retryable);
  CHECK(!connection.in_transaction());
  CHECK(stock_of(connection, 8) == 100);
}

TEST_CASE_METHOD(Shop, "writers to one group of a view or one bitmap do not conflict") {
  db.execute("CREATE BITMAP INDEX by_price ON items (price)");
  const Connection first = db.connect();
  const Connection second = db.connect();
  first.execute_script("BEGIN; INSERT INTO items VALUES (11, 'a', 0, 9, 1)");
  second.execute_script("BEGIN; INSERT INTO items VALUES (12, 'b', 0, 9, 2)");
  second.execute("COMMIT");
  first.execute("COMMIT");
  CHECK(lines_of(db.query("SELECT * FROM shelves WHERE shelf = 0")) == Lines{"0|5|303"});
  CHECK(db.query("SELECT COUNT(*) FROM items WHERE price = 9").scalar<int>() == 2);
}

TEST_CASE_METHOD(Shop, "an index made during a transaction never misses its rows") {
  const Connection connection = db.connect();
  connection.execute_script("BEGIN; INSERT INTO items VALUES (11, 'a', 0, 9, 1)");
  db.execute("CREATE INDEX by_price ON items (price)");
  check_error(ErrorCode::Conflict, "schema", [&] { connection.execute("COMMIT"); });
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "an interrupt cancels the running statement and spares the next") {
  Loader loader = db.load("items", {"id", "name"});
  for (int id = 11; id <= 20'000; ++id) {
    loader.add(id, std::to_string(id));
  }
  loader.finish();
  const Connection connection = db.connect();
  connection.interrupt();
  Result result = connection.query("SELECT * FROM items");
  CHECK(result.next() != nullptr);
  on_threads(1, [&](int /*thread*/) { connection.interrupt(); });
  check_error(ErrorCode::Cancelled, "", [&] { result.finish(); });
  CHECK(lines_of(connection.query("SELECT id FROM items")).size() == 20'000);
}

TEST_CASE_METHOD(Shop, "without shortcuts a query uses no index, view or pruning") {
  Connection connection = db.connect();
  connection.use_shortcuts(false);
  CHECK(!plan_names(connection, "SELECT * FROM items WHERE name = 'item 3'", "by_name"));
  CHECK(!plan_names(connection, "SELECT shelf, SUM(stock) FROM items GROUP BY shelf", "shelves"));
  Result result = connection.query("SELECT * FROM items WHERE id = 3");
  result.finish();
  CHECK(result.stats().entries_read >= 10);
}

}  // namespace
}  // namespace ostraca::test
