#include <cmath>

#include "api/shop.h"

namespace ostraca::test {
namespace {

using enum ErrorCode;

TEST_CASE_METHOD(Shop, "an error in SQL has the position of its cause") {
  using Case = std::pair<std::string, std::string>;
  const Case bad = GENERATE(Case{"SELECT id FROM items WHERE = 1", "="},
                            Case{"SELECT id, colour FROM items", "colour"},
                            Case{"UPDATE absent SET a = 1", "absent"},
                            Case{"INSERT INTO items (id, name) VALUES (11, 'a'), (7, 'b')", "7"},
                            Case{"INSERT INTO items (id, name) VALUES (11, 'a'), (12, NULL)", "12"},
                            Case{"SELECT id FROM items WHERE name + 1 > 0", "+"},
                            Case{"CREATE INDEX other ON items (id, colour)", "colour"});
  std::optional<std::size_t> position;
  try {
    db.execute(bad.first);
  } catch (const Error& error) {
    position = error.position();
  }
  INFO(bad.first);
  CHECK(position == bad.first.find(bad.second));
}

TEST_CASE_METHOD(Shop, "a mistaken name gets a hint") {
  check_refused(Schema, "did you mean COUNT?", "SELECT cont(*) FROM items");
  check_refused(Schema, "did you mean by_name?", "DROP INDEX by_nam");
  check_refused(Schema, "did you mean by_name?", "REINDEX by_nam");
  check_refused(Schema, "use DROP VIEW", "DROP TABLE shelves");
  check_refused(Schema, "system table", "DROP TABLE ostraca_shards");
}

TEST_CASE_METHOD(Shop, "text that is not one supported statement is refused") {
  check_refused(Syntax, "FORM", "DELETE FORM items");
  check_refused(Syntax, "second statement", "DELETE FROM items; SELECT 1");
  check_refused(Unsupported, "RETURNING", "DELETE FROM items RETURNING id");
}

TEST_CASE_METHOD(Shop, "unknown and duplicate names are refused") {
  check_refused(Schema, "absent", "DELETE FROM absent");
  check_refused(Schema, "colour", "UPDATE items SET colour = 1");
  check_refused(Schema, "shiny", "SELECT shiny(id) FROM items");
  check_refused(Schema, "name", "INSERT INTO items (id, name, name) VALUES (11, 'a', 'b')");
  check_refused(Schema, "items", "CREATE TABLE items (a BIGINT)");
  check_refused(Schema, "twice", "CREATE TABLE other (twice BIGINT, TWICE TEXT, twice DATE)");
  check_refused(Schema, "by_name", "CREATE INDEX by_name ON items (price)");
  check_refused(Schema, "absent", "DROP INDEX absent");
  check_refused(Schema, "absent", "VERIFY absent");
  check_refused(Schema, "absent", "CANCEL JOB absent");
}

TEST_CASE_METHOD(Shop, "statements that make no sense for the schema are refused") {
  check_refused(Schema, "colour", "CREATE TABLE other (a BIGINT) SHARD BY HASH (colour)");
  check_refused(Schema, "BIGINT",
                "CREATE TABLE other (a TEXT PRIMARY KEY, b BIGINT) SHARD BY GENE (b)");
  check_refused(Schema, "shelves", "DROP TABLE items");
  check_refused(Schema, "shelves", "UPDATE shelves SET n = 0");
  check_refused(Schema, "name", "SELECT name, COUNT(*) FROM items GROUP BY shelf");
  check_refused(Schema, "3", "SELECT id, name FROM items ORDER BY 3");
  check_refused(Schema, "values", "INSERT INTO items VALUES (11, 'a')");
  CHECK_THROWS_AS(db.table("other"), Error);
}

TEST_CASE_METHOD(Shop, "a value of the wrong type is refused") {
  check_refused(Type, "'cheap'",
                "INSERT INTO items VALUES (11, 'a', 0, 1, 1), (12, 'b', 0, 'cheap', 1)");
  check_refused(Type, "stock", "UPDATE items SET stock = ?", 2.5);
  check_refused(Type, "name", "UPDATE items SET name = id");
  check_refused(Type, "TEXT", "DELETE FROM items WHERE name > shelf");
  check_refused(Type, "UTF-8", "UPDATE items SET name = ? WHERE id = 1", "\xff");
  check_refused(Type, "2026-02-30", "SELECT CAST('2026-02-30' AS DATE)");
  check_refused(Type, "LIMIT", "SELECT * FROM items LIMIT ?", "some");
}

TEST_CASE_METHOD(Shop, "a duplicate key or a missing value is refused") {
  check_refused(Constraint, "7", "INSERT INTO items VALUES (11, 'a', 0, 1, 1), (7, 'b', 9, 1, 1)");
  check_refused(Constraint, "item 4", "UPDATE items SET name = 'item 4' WHERE id = 5");
  check_refused(Constraint, "primary key", "UPDATE items SET id = id + 1 WHERE id < 10");
  check_refused(Constraint, "items.name", "INSERT INTO items (id) VALUES (11)");
  check_refused(Constraint, "items.id", "UPDATE items SET id = NULL WHERE id = 1");
}

TEST_CASE_METHOD(Shop, "an overflow is refused, however many rows came before it") {
  check_refused(Overflow, "DECIMAL(6,2)", "UPDATE items SET price = price * 1000");
  check_refused(Overflow, "BIGINT", "UPDATE items SET id = id * 1000000000000000000");
  check_refused(Overflow, "BIGINT", "SELECT SUM(id + 9000000000000000000) FROM items");
  check_refused(Overflow, "shelves", "UPDATE items SET stock = 9000000000000000000");
  check_refused(Overflow, "finite", "UPDATE items SET price = ?", std::nan(""));
}

TEST_CASE_METHOD(Shop, "input past a limit is refused") {
  check_refused(Limit, "by_name", "UPDATE items SET name = ? WHERE id = 1",
                std::string(20'000, 'x'));
}

TEST_CASE_METHOD(Shop, "the arguments must match the parameters") {
  check_refused(Misuse, "parameter", "DELETE FROM items WHERE id > ?");
  check_refused(Misuse, "parameter", "DELETE FROM items WHERE id > ?", 1, 2);
}

TEST_CASE_METHOD(Shop, "a view that cannot be maintained is refused with the reason") {
  const auto check_view = [&](std::string_view reason, const std::string& select) {
    check_refused(Unsupported, reason, "CREATE MATERIALIZED VIEW other AS SELECT " + select);
  };
  const std::string grouped = "shelf, COUNT(*) AS n FROM items GROUP BY shelf";
  check_view("GROUP BY", "id, name FROM items");
  check_view("HAVING", grouped + " HAVING COUNT(*) > 1");
  check_view("ORDER BY", grouped + " ORDER BY n");
  check_view("LIMIT", grouped + " LIMIT 1");
  check_view("parameter", "COUNT(*) AS n FROM items WHERE id > ?");
  check_view("time", "COUNT(*) AS n FROM items WHERE YEAR(CURRENT_TIMESTAMP) > id");
  check_view("view", "SUM(n) AS n FROM shelves");
  CHECK_THROWS_AS(db.table("other"), Error);
}

}  // namespace
}  // namespace ostraca::test
