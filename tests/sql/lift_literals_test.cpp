#include "sql/lift_literals.h"

#include "support/catch.h"

namespace ostraca::sql {
namespace {

/// The lifted text and then each value, or nothing.
std::string lift(std::string_view sql) {
  Lifted lifted;
  if (!lift_literals(sql, lifted)) {
    return "";
  }
  for (const Value& value : lifted.values) {
    lifted.sql += "|" + value.to_string();
  }
  return lifted.sql;
}

TEST_CASE("whole values of rows, comparisons and assignments are lifted") {
  CHECK(lift("INSERT INTO t (a, b) VALUES (1,'it''s'),(2 + 3,f(4))") ==
        "INSERT INTO t (a, b) VALUES (? ,? ),(2 + 3,f(4))|1|it's");
  CHECK(lift("UPDATE t SET a=1.50,b=b+2 WHERE c>'x'") ==
        "UPDATE t SET a=? ,b=b+2 WHERE c>? |1.50|x");
  CHECK(lift("SELECT a=1,2 FROM t WHERE a=3 AND b=4*5 ORDER BY 1,a=6 LIMIT 7") ==
        "SELECT a=1,2 FROM t WHERE a=?  AND b=4*5 ORDER BY 1,a=6 LIMIT 7|3");
}

TEST_CASE("statements whose literals may matter keep them") {
  for (const char* sql :
       {"SELECT COUNT(*) FROM t WHERE a = 1", "SELECT a FROM t WHERE a = 1 GROUP BY a",
        "SELECT a FROM t WHERE a = 1 AND b = ?", "EXPLAIN SELECT a FROM t WHERE a = 1",
        "SELECT a FROM t WHERE a = 1e999", "SELECT a FROM t WHERE 1 = 1",
        "SELECT set, a = 5, a FROM t"}) {
    CHECK(lift(sql).empty());
  }
}

}  // namespace
}  // namespace ostraca::sql
