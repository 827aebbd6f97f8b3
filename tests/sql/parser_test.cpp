#include <fmt/core.h>

#include <random>
#include <utility>

#include "syntax.h"
#include "types/limits.h"

namespace ostraca::sql {
namespace {

using test::check_refused;
using test::parse_as;
using test::shape;

std::string paging(const std::string& sql) {
  const auto select = parse_as<ast::Select>(sql);
  return sql.substr(select.paging.begin, select.paging.end - select.paging.begin);
}

/// The error as "position: message".
std::string failure(std::string_view sql) {
  try {
    parse(sql);
  } catch (const Error& error) {
    return fmt::format("{}: {}", error.position().value(), error.message());
  }
  return "no error";
}

TEST_CASE("SELECT keeps each of its clauses") {
  const auto select = parse_as<ast::Select>(
      "select distinct a, sum(b) from t where c > 1 group by a, 2 having count(*) > 3 "
      "order by a desc, b asc, c limit 10 offset ?");
  CHECK(select.distinct);
  CHECK(select.from.value().name.text == "t");
  CHECK(shape(select.where.value()) == "(> c 1)");
  CHECK(shape(select.group_by.at(1)) == "2");
  CHECK(shape(select.having.value()) == "(> (count *) 3)");
  REQUIRE(select.order_by.size() == 3);
  CHECK(select.order_by[0].descending);
  CHECK_FALSE(select.order_by[1].descending);
  CHECK_FALSE(select.order_by[2].descending);
  CHECK(shape(select.limit.value()) == "10");
  CHECK(shape(select.offset.value()) == "#0");
}

TEST_CASE("a select item keeps its text and its alias") {
  const auto select =
      parse_as<ast::Select>(R"(SELECT *, o.*, ( a+1 ) /* c */ AS "x""y", b Total FROM t o)");
  REQUIRE(select.items.size() == 4);
  CHECK(shape(select.items[0].expr) == "*");
  CHECK(shape(select.items[1].expr) == "o:*");
  CHECK(select.items[2].text == "( a+1 )");
  CHECK(select.items[2].alias.value().text == "x\"y");
  CHECK(select.items[3].alias.value().text == "Total");
  CHECK(select.from.value().alias.value().text == "o");
}

TEST_CASE("LIMIT with a comma puts the offset first") {
  const auto select = parse_as<ast::Select>("SELECT 1 LIMIT ?, ?");
  CHECK(shape(select.offset.value()) == "#0");
  CHECK(shape(select.limit.value()) == "#1");
}

TEST_CASE("a cursor is a clause and never an alias") {
  const auto after = parse_as<ast::Select>("SELECT * FROM t AFTER 'abc' OFFSET 2");
  CHECK_FALSE(after.from.value().alias);
  CHECK(shape(after.cursor.value().token) == "'abc'");
  CHECK_FALSE(after.cursor.value().before);
  CHECK(parse_as<ast::Select>("SELECT 1 LIMIT 2 OFFSET 3 BEFORE ?").cursor.value().before);
  check_refused("SELECT 1 LIMIT 2 AFTER 'a' BEFORE 'b'", ErrorCode::Syntax, "BEFORE");
}

TEST_CASE("the paging range covers exactly the paging clauses") {
  CHECK(paging("SELECT a FROM t ORDER BY a LIMIT 5 AFTER 'x' ; ") == "LIMIT 5 AFTER 'x'");
  CHECK(paging("SELECT a FROM t OFFSET 1 + 1") == "OFFSET 1 + 1");
  const ast::Range absent = parse_as<ast::Select>("SELECT 1  ;").paging;
  CHECK(absent.begin == 8);
  CHECK(absent.end == 8);
}

TEST_CASE("words that are not reserved work as names everywhere") {
  std::vector<std::string_view> words(kContextualWords.begin(), kContextualWords.end());
  words.insert(words.end(),
               {"value", "status", "day", "user", "count", "text", "position", "first", "last",
                "type", "rows", "time", "interval", "check", "filter", "left"});
  for (const std::string_view word : words) {
    for (const char* form :
         {"CREATE TABLE {0} ({0} INT, UNIQUE ({0})) SHARD BY HASH ({0})",
          "CREATE INDEX {0} ON {0} ({0} DESC)", "INSERT INTO {0} ({0}) VALUES (1)",
          "UPDATE {0} SET {0} = {0} - 1 WHERE {0} IN ({0})", "DELETE FROM {0} WHERE {0}",
          "SELECT {0}, {0}.{0} AS {0} FROM {0} GROUP BY {0} ORDER BY {0} LIMIT 1 AFTER ?"}) {
      const std::string sql = fmt::format(fmt::runtime(form), word);
      INFO(sql);
      CHECK(failure(sql) == "no error");
    }
  }
}

TEST_CASE("INSERT takes rows, defaults or a query") {
  const auto insert = parse_as<ast::Insert>("INSERT INTO t (a, b) VALUES (1, DEFAULT), (?, 'x')");
  CHECK(insert.table.text == "t");
  CHECK(insert.columns.at(1).text == "b");
  CHECK(shape(insert.rows.at(0).at(1)) == "default");
  CHECK(shape(insert.rows.at(1).at(0)) == "#0");

  const auto defaults = parse_as<ast::Insert>("INSERT INTO t DEFAULT VALUES");
  CHECK(defaults.rows.empty());
  CHECK_FALSE(defaults.select);
  CHECK(parse_as<ast::Insert>("INSERT INTO t SELECT * FROM u").select.value().from);
}

TEST_CASE("UPDATE and DELETE take an optional condition") {
  const auto update = parse_as<ast::Update>("UPDATE t SET a = a + 1, b = c = 2 WHERE d");
  CHECK(update.assignments.at(1).column.text == "b");
  CHECK(shape(update.assignments.at(1).value) == "(= c 2)");
  CHECK(shape(update.where.value()) == "d");
  CHECK(shape(parse_as<ast::Delete>("DELETE FROM t WHERE a = 1").where.value()) == "(= a 1)");
  CHECK_FALSE(parse_as<ast::Delete>("DELETE FROM t").where);
}

TEST_CASE("EXPLAIN marks the statement that follows it") {
  CHECK(parse("SELECT 1").explain == ast::Explain::None);
  CHECK(parse("EXPLAIN DELETE FROM t").explain == ast::Explain::Plan);
  CHECK(parse("EXPLAIN QUERY PLAN SELECT 1").explain == ast::Explain::Plan);
  CHECK(parse("EXPLAIN ANALYZE SELECT 1").explain == ast::Explain::Analyze);
  check_refused("EXPLAIN EXPLAIN SELECT 1", ErrorCode::Syntax, "expected a statement");
}

TEST_CASE("transactions have their standard and SQLite spellings") {
  CHECK_FALSE(parse_as<ast::Begin>("BEGIN IMMEDIATE TRANSACTION").read_only);
  CHECK(parse_as<ast::Begin>("BEGIN READ ONLY").read_only);
  CHECK(parse_as<ast::Begin>("START TRANSACTION READ ONLY").read_only);
  CHECK_NOTHROW(parse_as<ast::Commit>("COMMIT"));
  CHECK_NOTHROW(parse_as<ast::Commit>("END TRANSACTION"));
  CHECK_NOTHROW(parse_as<ast::Rollback>("ROLLBACK"));
}

TEST_CASE("maintenance statements take a name") {
  CHECK_FALSE(parse_as<ast::Verify>("VERIFY").name);
  CHECK(parse_as<ast::Verify>("VERIFY t").name.value().text == "t");
  CHECK(parse_as<ast::Reindex>("REINDEX i;").name.value().text == "i");
  CHECK(parse_as<ast::CancelJob>("CANCEL JOB i").name.text == "i");
  CHECK_NOTHROW(parse_as<ast::Checkpoint>("CHECKPOINT"));
}

TEST_CASE("a text holds at most one statement") {
  CHECK_NOTHROW(parse_as<ast::Empty>(""));
  CHECK_NOTHROW(parse_as<ast::Empty>("/* a */ ; -- b"));
  CHECK_NOTHROW(parse_as<ast::Select>("SELECT 1;; -- b"));
  CHECK(failure("SELECT 1; SELECT 2") == "10: expected one statement but found a second statement");
}

TEST_CASE("a statement has a limit on its length") {
  check_refused(std::string(kMaxStatementBytes + 1, ' '), ErrorCode::Limit, "bytes");
}

TEST_CASE("a syntax error points at the word to blame") {
  CHECK(failure("SELECT a frm t") == "9: expected FROM but found \"frm\"");
  CHECK(failure("SELEC 1") == "0: expected a statement but found \"SELEC\"");
  CHECK(failure("SELECT * FROM t wher a") ==
        "16: expected the end of the statement but found \"wher\"");
  CHECK(failure("SELECT a, FROM t") == "10: expected an expression but found \"FROM\"");
  CHECK(failure("SELECT f(a FROM t") == "11: expected \")\" but found \"FROM\"");
  CHECK(failure("SELECT 1 +") == "10: expected an expression but found the end of the text");
  CHECK(failure("SELECT 0x10") == "7: expected an expression but found \"0x10\"");
  CHECK(failure("SELECT 'abc") == "7: unterminated string");
  CHECK(failure("SELECT 1; /* a") == "10: unterminated comment");
  CHECK(failure("SELECT \"\"") == "7: a name cannot be empty");
  check_refused("CREATE TABLE order (a INT)", ErrorCode::Syntax, "reserved word");
  check_refused("DROP '" + std::string(38, 'a') + "é'", ErrorCode::Syntax, "a...\"");
}

TEST_CASE("valid SQL outside the grammar is refused by name") {
  const std::vector<std::pair<const char*, std::string>> cases = {
      {"SELECT * FROM a JOIN b ON c", "JOIN"},
      {"SELECT * FROM a LEFT JOIN b", "JOIN"},
      {"SELECT * FROM a JOIN", "JOIN"},
      {"SELECT * FROM a x LEFT OUTER JOIN b", "OUTER JOIN"},
      {"SELECT * FROM a x, b", "JOIN (more than one table in FROM)"},
      {"SELECT * FROM (SELECT 1)", "a subquery"},
      {"SELECT a IN (SELECT 1)", "a subquery"},
      {"SELECT NOT EXISTS (SELECT 1)", "a subquery"},
      {"WITH a AS (SELECT 1) SELECT 2", "WITH"},
      {"SELECT a b UNION SELECT 2", "UNION"},
      {"SELECT a FROM t EXCEPT SELECT 2", "EXCEPT"},
      {"SELECT sum(a) OVER w FROM t", "OVER"},
      {"SELECT count(*) FILTER (WHERE a)", "FILTER"},
      {"SELECT f(a ORDER BY b)", "ORDER BY inside a call"},
      {"SELECT trim('x' FROM a)", "TRIM with FROM"},
      {"SELECT DISTINCT ON (a) b", "DISTINCT ON"},
      {"SELECT 1 ORDER BY a DESC NULLS LAST", "NULLS LAST"},
      {"SELECT a COLLATE nocase FROM t", "COLLATE"},
      {"SELECT a - INTERVAL '1' DAY", "INTERVAL"},
      {"SELECT (a, b) > (1, 2)", "a row value"},
      {"SELECT a << 1", "a bitwise operator"},
      {"SELECT :name", "a named parameter"},
      {"SELECT * FROM main.t", "a schema before a table name"},
      {"INSERT OR REPLACE INTO t VALUES (1)", "OR REPLACE"},
      {"INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING", "ON CONFLICT"},
      {"UPDATE t SET a = 1 FROM u", "a second table in UPDATE or DELETE"},
      {"DELETE FROM t WHERE a LIMIT 1", "ORDER BY or LIMIT on a write"},
      {"DELETE FROM t RETURNING a", "RETURNING"},
      {"CREATE TABLE t (a INT CHECK (a > 0))", "CHECK"},
      {"CREATE TABLE t (a INT, CONSTRAINT c CHECK (a > 0))", "CHECK"},
      {"CREATE TABLE t (a INT REFERENCES u)", "REFERENCES"},
      {"CREATE TABLE t (a INT, FOREIGN KEY (a) REFERENCES u)", "FOREIGN KEY"},
      {"CREATE TABLE t (a INT PRIMARY KEY DESC)", "DESC in PRIMARY KEY or UNIQUE"},
      {"CREATE TABLE t (a TEXT COLD)", "COLD"},
      {"CREATE TABLE t (a INT) REFERENCE", "REFERENCE"},
      {"CREATE TABLE t (a INT) SHARD BY RANGE (a)", "SHARD BY RANGE"},
      {"CREATE TABLE t (a INT) SHARD BY HASH (a) ZONE BY a", "ZONE BY"},
      {"CREATE INDEX i ON t (lower(a))", "an expression index"},
      {"CREATE INDEX i ON t (a) WHERE b", "a partial index"},
      {"CREATE VIEW v AS SELECT 1", "CREATE VIEW without MATERIALIZED"},
      {"CREATE FEED f ON t", "FEED"},
      {"alter table t add b INT", "ALTER"},
      {"ROLLBACK TO s", "ROLLBACK TO SAVEPOINT"},
      {"BACKUP TO 'folder'", "BACKUP"},
  };
  for (const auto& refused : cases) {
    check_refused(refused.first, ErrorCode::Unsupported, refused.second + " is not supported");
  }
}

TEST_CASE("a damaged statement parses or fails at a position inside it") {
  const std::vector<std::string> statements = {
      "SELECT t.*, CASE a WHEN -1.5e3 THEN x'0f' END b FROM t WHERE \"c\" NOT IN (?1, 'd''e') "
      "AND f::decimal(4,2) BETWEEN .5 AND 2 /* g */ ORDER BY 1 DESC LIMIT 1, 2 AFTER $2;",
      "CREATE TABLE t (a INT DEFAULT 1 PRIMARY KEY, UNIQUE (a)) SHARD BY GENE (a) WITH (b = -1)"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string sql = statements[random() % statements.size()];
    sql[random() % sql.size()] = sql[random() % sql.size()];
    sql.erase(random() % sql.size(), random() % 20);
    INFO(sql);
    try {
      parse(sql);
    } catch (const Error& error) {
      REQUIRE(error.position().value() <= sql.size());
    }
  }
}

}  // namespace
}  // namespace ostraca::sql
