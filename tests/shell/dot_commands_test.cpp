#include "shell/process.h"
#include "support/catch.h"

namespace ostraca::test {
namespace {

class Shop : public Sandbox {
 public:
  Shop() {
    output_of({"db"},
              "CREATE TABLE orders (id BIGINT PRIMARY KEY, after BIGINT);"
              "CREATE TABLE users (id BIGINT PRIMARY KEY, name TEXT);"
              "CREATE INDEX by_name ON users (name);"
              "CREATE MATERIALIZED VIEW totals AS SELECT after, COUNT(*) AS n FROM orders"
              "  GROUP BY after;"
              "CREATE INDEX by_n ON totals (n);"
              "INSERT INTO orders VALUES (1, 0), (2, 0), (3, 0), (4, 1), (5, 1), (6, 1), (7, 1);");
  }
};

TEST_CASE_METHOD(Shop, ".tables and .indexes list the names that match") {
  CHECK(output_of({"db", ".tables"}) == "orders\ntotals\nusers\n");
  CHECK(output_of({"db", ".tables %ERS"}) == "orders\nusers\n");
  CHECK(output_of({"db", ".indexes"}) == "by_n\nby_name\n");
  CHECK(output_of({"db", ".indexes users"}) == "by_name\n");
}

TEST_CASE_METHOD(Shop, ".schema prints a script that makes the same schema") {
  const std::string schema = output_of({"db", ".schema"});
  CHECK(output_of({"copy"}, schema + ".schema") == schema);
  CHECK(output_of({"copy", ".tables", ".indexes"}) == "orders\ntotals\nusers\nby_n\nby_name\n");

  const std::string users = output_of({"db", ".schema users"});
  CHECK(contains(users, "by_name"));
  CHECK(!contains(users, "orders"));
}

TEST_CASE_METHOD(Shop, ".shards follows the mode") {
  CHECK(output_of({"--csv", "db", ".shards"}).starts_with("shard,zone,state,path,bytes\n0,"));
}

TEST_CASE_METHOD(Shop, ".next, .prev and .page move from wherever the query began") {
  const std::string query =
      GENERATE("SELECT id FROM orders ORDER BY id LIMIT 2 OFFSET 2;",
               "select id from orders order by after, id offset 2 limit 1 + 1 -- limit 9",
               "SELECT id AS \"limit\" FROM orders WHERE 'offset 1;' <> '' ORDER BY id LIMIT 2, 2");
  CAPTURE(query);
  CHECK(output_of({"db", query, ".next", ".next", ".prev", ".page 1", ".next"}) ==
        "3\n4\n5\n6\n7\n5\n6\n1\n2\n3\n4\n");
}

TEST_CASE_METHOD(Shop, "paging past an end is an error that keeps the place") {
  const Finished finished = run({"--keep-going", "db", "SELECT id FROM orders ORDER BY id LIMIT 6",
                                 ".prev", "SELECT COUNT(*) FROM users", ".next", ".next"});
  CHECK(finished.out == "1\n2\n3\n4\n5\n6\n0\n7\n");
  CHECK(finished.err == "Error: there is no previous page\nError: there is no next page\n");
}

TEST_CASE_METHOD(Sandbox, "dot commands change the format of later results") {
  const std::string query = "SELECT 1 AS a, NULL AS b";
  CHECK(output_of({"db", ".header on", ".separator \"\\t\"", ".nullvalue ?", query, ".mode csv",
                   ".headers off", query, ".mode"}) == "a\tb\n1\t?\n1,?\ncsv\n");
}

TEST_CASE_METHOD(Sandbox, ".output sends results to a file until it is reset") {
  CHECK(output_of({"db", ".output 'my file'", "SELECT 1", ".print x", ".output", "SELECT 2"}) ==
        "2\n");
  CHECK(read("my file") == "1\nx\n");
}

TEST_CASE_METHOD(Sandbox, ".timer reports on standard error") {
  const Finished finished = run({"db", ".timer on", "SELECT 1", ".timer off", "SELECT 2"});
  CHECK(finished.out == "1\n2\n");
  CHECK_THAT(finished.err, Catch::Matchers::Matches(R"(Run Time: \d+\.\d+ s\n)"));
}

TEST_CASE_METHOD(Sandbox, ".read nests, and .quit ends everything") {
  write("outer.sql", "SELECT 1;\n.read inner.sql\nSELECT 3;\n.quit\nSELECT 4;");
  write("inner.sql", "SELECT 2");
  CHECK(output_of({"db", ".read outer.sql", "SELECT 5"}) == "1\n2\n3\n");
}

TEST_CASE_METHOD(Sandbox, ".help lists the commands, or one") {
  CHECK(contains(output_of({"db", ".help"}), "\n.shards "));
  CHECK(output_of({"db", ".help read"}).starts_with(".read FILE "));
}

TEST_CASE_METHOD(Sandbox, "a bad dot command names its cause and exits with 1") {
  write("loop.sql", ".read loop.sql");
  const auto [command, cause] = GENERATE(table<std::string, std::string>({
      {".frobnicate", "unknown command"},
      {".s", ".schema or .separator or .shards"},
      {".mode html", "unknown mode"},
      {".headers maybe", "on or off"},
      {".read", "usage: .read FILE"},
      {".read missing.sql", "cannot open missing.sql"},
      {".read .", "cannot read ."},
      {".read loop.sql", "nested"},
      {".output missing/file", "cannot open missing/file"},
      {".print \"open", "closing"},
      {".next", "nothing to page"},
      {".page 0", "page number"},
  }));
  const Finished finished = run({"db", command, "SELECT 1"});
  CAPTURE(command, finished.err);
  CHECK(finished.status == 1);
  CHECK(contains(finished.err, cause));
  CHECK(finished.out.empty());
}

}  // namespace
}  // namespace ostraca::test
