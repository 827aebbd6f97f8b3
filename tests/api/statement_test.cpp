#include <limits>

#include "api/shop.h"
#include "support/threads.h"

namespace ostraca::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE_METHOD(Shop, "each type comes back as it went in, as a parameter and as quoted text") {
  const std::vector<Value> values = {std::numeric_limits<std::int64_t>::min(),
                                     0.1 + 0.2,
                                     Decimal::parse("-1234567890123456789012345678901234.5678"),
                                     std::string("it's\0é\n", 8),
                                     Blob{std::byte{0}, std::byte{255}},
                                     true,
                                     Date(1969y / 12 / 31),
                                     Date(2026y / 1 / 31) + 23h + 1us};
  db.execute(
      "CREATE TABLE kinds (a BIGINT, b DOUBLE, c DECIMAL(38,4), d TEXT, e BLOB, f BOOLEAN, g DATE,"
      " h TIMESTAMP)");
  db.execute("INSERT INTO kinds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values);
  reopen();
  const Row row = db.query("SELECT * FROM kinds").first().value();
  for (std::size_t column = 0; column < values.size(); ++column) {
    CHECK(row[column] == values[column].view());
    CHECK(db.query("SELECT " + quote_value(values[column])).first().value()[0] == row[column]);
  }
}

TEST_CASE_METHOD(Shop, "a quoted name can hold any text") {
  const std::string name = "a \"b\"; DROP TABLE items; --";
  db.execute("CREATE TABLE " + quote_name(name) + " (" + quote_name("select") + " BIGINT)");
  db.table(name).insert({{"select", 7}});
  CHECK(db.table(name).count({{"select", 7}}) == 1);
  CHECK(count_rows(db, "items") == 10);
}

TEST_CASE("a statement ends at the first semicolon outside quotes and comments") {
  CHECK(statement_length("SELECT ';' /* ; */; SELECT 2;") == 19);
  CHECK(!statement_length("SELECT 'open;"));
  CHECK(is_blank(" ;; -- nothing\n/* here */"));
  CHECK(!is_blank("/* open"));
}

TEST_CASE_METHOD(Shop, "a result describes its columns, and a row finds them by name") {
  Result result = db.query("SELECT id, price AS Cost, NULL FROM items WHERE id = 2");
  REQUIRE(result.columns().size() == 3);
  CHECK(result.columns()[1].name == "Cost");
  CHECK(result.columns()[1].type == Type::Decimal);
  CHECK(result.columns()[1].declared_type == "DECIMAL(6,2)");
  const Row row = result.first().value();
  CHECK(row.get<std::string>("COST") == "2.50");
  CHECK(row.is_null(2));
  CHECK_THROWS_AS(row["absent"], Error);
  CHECK_THROWS_AS(row[3], Error);
  CHECK(!result.first());
  CHECK_THROWS_AS(result.scalar<int>(), Error);
  CHECK(db.query("DELETE FROM items WHERE id = 2").columns().empty());
}

TEST_CASE_METHOD(Shop, "a write has finished when its result exists, and counts each row once") {
  const Result result = db.query("UPDATE items SET shelf = shelf + 1, name = name || '!'");
  CHECK(db.query("SELECT MIN(shelf) FROM items").scalar<int>() == 1);
  CHECK(result.stats().changed == 10);
  CHECK(db.execute("DELETE FROM items WHERE id > 99").changed == 0);
  CHECK(!db.execute("INSERT INTO items (id, name) VALUES (11, 'new')").generated_key);
}

TEST_CASE_METHOD(Shop, "arguments are copied") {
  std::string name = "a name that is too long to be stored inside the string";
  Result result = db.query("SELECT ?1 FROM items WHERE name < 'j' AND name > ?1", name);
  const std::string original = name;
  name.assign(name.size(), 'z');
  CHECK(lines_of(result) == Lines(10, original));
}

TEST_CASE_METHOD(Shop, "an open result keeps its snapshot through writes, checkpoints and DROP") {
  const Lines before = lines_of(db.query("SELECT * FROM items ORDER BY id"));
  Result unread = db.query("SELECT * FROM items ORDER BY id");
  Result begun = db.query("SELECT * FROM items ORDER BY id");
  begun.next();
  db.execute_script("DELETE FROM items; CHECKPOINT; DROP TABLE items CASCADE; CHECKPOINT");
  CHECK(lines_of(unread) == before);
  CHECK(lines_of(begun) == Lines(before.begin() + 1, before.end()));
}

TEST_CASE_METHOD(Shop, "after an error a result throws it again") {
  Result result = db.query("SELECT id * 2000000000000000000 FROM items ORDER BY id");
  check_error(ErrorCode::Overflow, "BIGINT", [&] { result.all(); });
  check_error(ErrorCode::Overflow, "BIGINT", [&] { result.next(); });
  check_error(ErrorCode::Overflow, "BIGINT", [&] { result.finish(); });
}

TEST_CASE_METHOD(Shop, "several results of a statement may be open, and may outlive it") {
  std::optional statement = db.prepare("SELECT id FROM items WHERE shelf = $1 ORDER BY id");
  CHECK(statement->parameter_count() == 1);
  Result first = statement->query(0);
  Result second = statement->query(2);
  statement.reset();
  CHECK(first.scalar<int>() == 3);
  CHECK(lines_of(second) == Lines{"2", "5", "8"});
  CHECK(lines_of(first) == Lines{"6", "9"});
  CHECK(first.stats().rows == 3);
  CHECK(first.stats().shards == 1);
}

TEST_CASE_METHOD(Shop, "a prepared statement follows the schema") {
  check_error(ErrorCode::Syntax, "FORM", [&] { db.prepare("SELECT * FORM later"); });
  const Statement statement = db.prepare("SELECT * FROM later WHERE a = ?");
  check_error(ErrorCode::Schema, "later", [&] { statement.query(1); });
  db.execute_script("CREATE TABLE later (a BIGINT); INSERT INTO later VALUES (1), (2)");
  CHECK(lines_of(statement.query(1)) == Lines{"1"});
  db.execute_script(R"(DROP TABLE later;
                       CREATE TABLE later (b TEXT, a DECIMAL(4,1));
                       CREATE INDEX by_a ON later (a);
                       INSERT INTO later VALUES ('x', 1))");
  CHECK(lines_of(statement.query(1)) == Lines{"x|1.0"});
}

TEST_CASE_METHOD(Shop, "a statement runs in any session of its own database") {
  const Statement empty_shelves = db.prepare("UPDATE items SET stock = 0");
  const Connection connection = db.connect();
  connection.execute("BEGIN");
  CHECK(connection.execute(empty_shelves).changed == 10);
  CHECK(stock_of(connection, 1) == 0);
  CHECK(stock_of(db, 1) == 100);

  const Shop other;
  check_error(ErrorCode::Misuse, "database", [&] { other.db.execute(empty_shelves); });
}

TEST_CASE_METHOD(Shop, "threads share a statement, and no single write is lost to a conflict") {
  const Statement take = db.prepare("UPDATE items SET stock = stock - 1 WHERE id = ?");
  on_threads(4, [&](int /*thread*/) {
    for (int round = 0; round < 50; ++round) {
      take.execute(1 + round % 2);
    }
  });
  CHECK(stock_of(db, 1) == 0);
  CHECK(stock_of(db, 2) == 0);
}

TEST_CASE_METHOD(Shop, "a script stops at its first error, which has its place in the script") {
  const std::string script =
      "DELETE FROM items WHERE id = 1; DELETE FROM absent; DELETE FROM items";
  std::optional<std::size_t> position;
  try {
    db.execute_script(script);
  } catch (const Error& error) {
    position = error.position();
  }
  CHECK(position == script.find("absent"));
  CHECK(count_rows(db, "items") == 9);
}

TEST_CASE_METHOD(Shop, "EXPLAIN names the index and changes nothing") {
  CHECK(plan_names(db, "SELECT * FROM items WHERE name = 'item 3'", "by_name"));
  Result plan = db.query("EXPLAIN DELETE FROM items");
  REQUIRE(plan.columns().size() == 1);
  CHECK(plan.columns()[0].type == Type::Text);
  CHECK(!plan.all().empty());
  CHECK(count_rows(db, "items") == 10);

  const std::string analyzed = text_of(lines_of(db.query("EXPLAIN ANALYZE SELECT * FROM items")));
  CHECK(analyzed.find("shards") != std::string::npos);
  CHECK(analyzed.find("entries") != std::string::npos);
}

}  // namespace
}  // namespace ostraca::test
