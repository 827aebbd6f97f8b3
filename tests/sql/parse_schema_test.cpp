#include "syntax.h"

namespace ostraca::sql {
namespace {

using test::check_refused;
using test::parse_as;

std::string join(const std::vector<ast::Name>& names) {
  std::string text;
  for (const ast::Name& name : names) {
    text += (text.empty() ? "" : ",") + name.text;
  }
  return text;
}

std::string type(const std::string& spelling) {
  return parse_as<ast::CreateTable>("CREATE TABLE t (a " + spelling + ")")
      .columns[0]
      .type.to_string();
}

TEST_CASE("a column takes its constraints in any order") {
  const auto table = parse_as<ast::CreateTable>(
      "CREATE TABLE IF NOT EXISTS Orders (id INTEGER PRIMARY KEY AUTOINCREMENT, "
      "n INT DEFAULT 1 + 2 NOT NULL, note TEXT NULL)");
  CHECK(table.name.text == "Orders");
  CHECK(table.if_not_exists);
  REQUIRE(table.columns.size() == 3);
  CHECK(table.columns[0].spelled_integer);
  CHECK(table.columns[0].auto_increment);
  CHECK_FALSE(table.columns[1].spelled_integer);
  CHECK(table.columns[1].not_null);
  CHECK(test::shape(table.columns[1].default_value.value()) == "(+ 1 2)");
  CHECK(table.columns[1].default_text == "1 + 2");
  CHECK_FALSE(table.columns[2].not_null);
  CHECK(join(table.primary_key.value().columns) == "id");
  CHECK_FALSE(table.shard_by);
}

TEST_CASE("keys on columns and on the table are gathered together") {
  const auto table = parse_as<ast::CreateTable>(
      "CREATE TABLE t (a INT UNIQUE, b INT, PRIMARY KEY (b, a), CONSTRAINT u UNIQUE (a, b))");
  CHECK(join(table.primary_key.value().columns) == "b,a");
  REQUIRE(table.unique_keys.size() == 2);
  CHECK(join(table.unique_keys[0].columns) == "a");
  CHECK(table.unique_keys[1].name.value().text == "u");
  CHECK(join(table.unique_keys[1].columns) == "a,b");
}

TEST_CASE("a table that contradicts itself is refused") {
  check_refused("CREATE TABLE t (a INT PRIMARY KEY, PRIMARY KEY (a))", ErrorCode::Schema,
                "one PRIMARY KEY");
  check_refused("CREATE TABLE t (a INT NULL NOT NULL)", ErrorCode::Schema, "both");
  check_refused("CREATE TABLE t (UNIQUE (a))", ErrorCode::Schema, "one column");
  check_refused("CREATE TABLE t (a INT DEFAULT 1 DEFAULT 2)", ErrorCode::Syntax, "DEFAULT");
}

TEST_CASE("types have their usual aliases") {
  CHECK(type("tinyint") == "BIGINT");
  CHECK(type("DOUBLE PRECISION") == "DOUBLE");
  CHECK(type("REAL") == "DOUBLE");
  CHECK(type("DECIMAL") == "DECIMAL(38,9)");
  CHECK(type("NUMERIC(7)") == "DECIMAL(7,0)");
  CHECK(type("DECIMAL(38,38)") == "DECIMAL(38,38)");
  CHECK(type("VARCHAR") == "TEXT");
  CHECK(type("CHAR(3)") == "VARCHAR(3)");
  CHECK(type("BOOL") == "BOOLEAN");
  CHECK(type("DATETIME") == "TIMESTAMP");
}

TEST_CASE("a wrong type is answered with the right ones") {
  check_refused("CREATE TABLE t (a MONEY)", ErrorCode::Syntax, "\"MONEY\"; the types are BIGINT");
  check_refused("CREATE TABLE t (a)", ErrorCode::Syntax, "expected a type");
  check_refused("CREATE TABLE t (a DECIMAL(39))", ErrorCode::Syntax, "precision from 1 to 38");
  check_refused("CREATE TABLE t (a DECIMAL(4,5))", ErrorCode::Syntax, "scale from 0 to 4");
  check_refused("CREATE TABLE t (a VARCHAR(0))", ErrorCode::Syntax, "length from 1");
}

TEST_CASE("a table is sharded by hash or by gene") {
  const std::string create = "CREATE TABLE t (a INT, b INT) SHARD BY ";
  const auto hash = parse_as<ast::CreateTable>(create + "HASH (a, b)").shard_by.value();
  CHECK(hash.method == ast::ShardMethod::Hash);
  CHECK(join(hash.columns) == "a,b");

  const auto gene =
      parse_as<ast::CreateTable>(create + "GENE (b) WITH (gene = 'low_bits', epoch_ms = -5)")
          .shard_by.value();
  CHECK(gene.method == ast::ShardMethod::Gene);
  REQUIRE(gene.options.size() == 2);
  CHECK(gene.options[0].value == Value("low_bits"));
  CHECK(gene.options[1].name.text == "epoch_ms");
  CHECK(gene.options[1].value == Value(-5));
  check_refused(create + "GENE (a, b)", ErrorCode::Syntax, "one column");
  check_refused(create + "GENE (a) WITH (gene = b)", ErrorCode::Syntax, "a literal");
}

TEST_CASE("an index has directions and included columns") {
  const auto index = parse_as<ast::CreateIndex>(
      "CREATE UNIQUE LOCAL INDEX IF NOT EXISTS i ON t (a ASC, b DESC) INCLUDE (c, d)");
  CHECK(index.name.text == "i");
  CHECK(index.table.text == "t");
  CHECK(index.kind == ast::IndexKind::Local);
  CHECK(index.unique);
  CHECK(index.if_not_exists);
  REQUIRE(index.columns.size() == 2);
  CHECK_FALSE(index.columns[0].descending);
  CHECK(index.columns[1].name.text == "b");
  CHECK(index.columns[1].descending);
  CHECK(join(index.include) == "c,d");
}

TEST_CASE("an index records which kind was asked for") {
  const auto kind = [](const std::string& word) {
    return parse_as<ast::CreateIndex>("CREATE " + word + " INDEX i ON t (a)").kind;
  };
  CHECK(kind("") == ast::IndexKind::Unspecified);
  CHECK(kind("GLOBAL") == ast::IndexKind::Global);
  CHECK(kind("BITMAP") == ast::IndexKind::Bitmap);
  check_refused("CREATE UNIQUE BITMAP INDEX i ON t (a)", ErrorCode::Syntax, "cannot be UNIQUE");
}

TEST_CASE("a sharding index is a global one with hash columns") {
  const auto index = parse_as<ast::CreateIndex>(
      "CREATE SHARDING GLOBAL INDEX i ON t (a, b) USING HASH (a) BUCKETS 128");
  CHECK(index.kind == ast::IndexKind::Global);
  CHECK(join(index.hash_columns) == "a");
  CHECK(index.buckets == 128U);
}

TEST_CASE("a view keeps the text of its query") {
  const auto view = parse_as<ast::CreateView>(
      "CREATE MATERIALIZED VIEW v AS  SELECT DATE(at) AS day, COUNT(*) FROM t GROUP BY 1 -- x\n;");
  CHECK(view.name.text == "v");
  CHECK(view.select.group_by.size() == 1);
  CHECK(view.select_text == "SELECT DATE(at) AS day, COUNT(*) FROM t GROUP BY 1");
}

TEST_CASE("DROP names a kind of object") {
  const auto drop = parse_as<ast::Drop>("DROP TABLE IF EXISTS t CASCADE");
  CHECK(drop.kind == ast::ObjectKind::Table);
  CHECK(drop.name.text == "t");
  CHECK(drop.if_exists);
  CHECK(drop.cascade);
  CHECK(parse_as<ast::Drop>("DROP INDEX i").kind == ast::ObjectKind::Index);
  CHECK(parse_as<ast::Drop>("DROP MATERIALIZED VIEW v").kind == ast::ObjectKind::View);
  CHECK_FALSE(parse_as<ast::Drop>("DROP VIEW if RESTRICT").cascade);
}

}  // namespace
}  // namespace ostraca::sql
