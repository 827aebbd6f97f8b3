#include "syntax.h"
#include "types/limits.h"

namespace ostraca::sql {
namespace {

using test::check_refused;

ast::Expr expression(const std::string& text) {
  return test::parse_as<ast::Select>("SELECT " + text).items.at(0).expr;
}

std::string shape(const std::string& text) {
  return test::shape(expression(text));
}

std::string literal(const std::string& text) {
  const Value value = expression(text).literal;
  return std::string(type_name(value.type())) + " " + value.to_string();
}

std::string repeat(const std::string& piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    text += piece;
  }
  return text;
}

TEST_CASE("operators bind by precedence, and from the left") {
  CHECK(shape("a + b * c % d - e / f") == "(- (+ a (% (* b c) d)) (/ e f))");
  CHECK(shape("(a + b) * c") == "(* (+ a b) c)");
  CHECK(shape("a OR b AND NOT c = d") == "(or a (and b (not (= c d))))");
  CHECK(shape("NOT a AND b") == "(and (not a) b)");
  CHECK(shape("a < b == c >= d") == "(= (< a b) (>= c d))");
  CHECK(shape("a <= b != c > d") == "(<> (<= a b) (> c d))");
  CHECK(shape("a || b + 1 = c") == "(= (|| a (+ b 1)) c)");
  CHECK(shape("-a * +b") == "(* (neg a) b)");
  CHECK(shape("-a::int") == "(neg (BIGINT a))");
  CHECK(shape("1 -2 - -3") == "(- (- 1 2) -3)");
}

TEST_CASE("AND and OR are flat however they are grouped") {
  CHECK(shape("(a AND b) AND c AND (d AND e)") == "(and a b c d e)");
  CHECK(shape("a OR (b OR c) OR d AND e") == "(or a b c (and d e))");
}

TEST_CASE("each form of IS becomes IsNull or NotDistinct") {
  CHECK(shape("a + 1 IS NULL") == "(isnull (+ a 1))");
  CHECK(shape("a IS NOT NULL") == "(not (isnull a))");
  CHECK(shape("a ISNULL OR b NOTNULL") == "(or (isnull a) (not (isnull b)))");
  CHECK(shape("a IS b") == "(is a b)");
  CHECK(shape("a IS NOT TRUE") == "(not (is a true))");
  CHECK(shape("a IS DISTINCT FROM b") == "(not (is a b))");
  CHECK(shape("a IS NOT DISTINCT FROM b") == "(is a b)");
}

TEST_CASE("IN, BETWEEN and LIKE take NOT") {
  CHECK(shape("a IN ()") == "(in a)");
  CHECK(shape("a NOT IN (1, b + 1)") == "(not (in a 1 (+ b 1)))");
  CHECK(shape("a BETWEEN 1 AND 2 + 3 AND b") == "(and (between a 1 (+ 2 3)) b)");
  CHECK(shape("a NOT BETWEEN 1 AND 2") == "(not (between a 1 2))");
  CHECK(shape("a LIKE b || '%' ESCAPE '!'") == "(like a (|| b '%') '!')");
  CHECK(shape("a NOT ILIKE 'x'") == "(not (ilike a 'x'))");
}

TEST_CASE("CASE always ends with an ELSE result") {
  CHECK(shape("CASE WHEN a THEN 1 WHEN b THEN 2 END") == "(case a 1 b 2 NULL)");
  CHECK(shape("CASE a WHEN 1 THEN start ELSE end END") == "(case-of a 1 start end)");
}

TEST_CASE("calls keep their spelling, DISTINCT and star") {
  CHECK(shape("Count(*)") == "(Count *)");
  CHECK(shape("count(DISTINCT t.a)") == "(count distinct t:a)");
  CHECK(shape("sum(ALL a)") == "(sum a)");
  CHECK(shape("f(g(), date(a))") == "(f (g) (date a))");
}

TEST_CASE("the standard's special forms become casts and calls") {
  CHECK(shape("CAST(a AS numeric(5, 2))") == "(DECIMAL(5,2) a)");
  CHECK(shape("a::text::date") == "(DATE (TEXT a))");
  CHECK(shape("DATE '2026-01-31'") == "(DATE '2026-01-31')");
  CHECK(shape("timestamp '2026-01-31 10:00:00'") == "(TIMESTAMP '2026-01-31 10:00:00')");
  CHECK(shape("EXTRACT(year FROM a)") == "(date_part 'year' a)");
  CHECK(shape("substring(a FROM 2 FOR 3)") == "(substring a 2 3)");
  CHECK(shape("CURRENT_DATE < CURRENT_TIMESTAMP") == "(< (current_date) (current_timestamp))");
}

TEST_CASE("a number takes the narrowest type that holds it") {
  CHECK(literal("9223372036854775807") == "BIGINT 9223372036854775807");
  CHECK(literal("-9223372036854775808") == "BIGINT -9223372036854775808");
  CHECK(literal("9223372036854775808") == "DECIMAL 9223372036854775808");
  CHECK(literal("-9223372036854775809") == "DECIMAL -9223372036854775809");
  CHECK(literal("00" + repeat("9", 38)) == "DECIMAL " + repeat("9", 38));
  CHECK(literal("0." + repeat("9", 38)) == "DECIMAL 0." + repeat("9", 38));
  CHECK(literal("-1.50") == "DECIMAL -1.50");
  CHECK(literal(".5") == "DECIMAL 0.5");
  CHECK(literal("5.") == "DECIMAL 5");
  CHECK(expression("1" + repeat("0", 38)).literal == Value(1e38));
  CHECK(expression("-4e1").literal == Value(-40.0));
  check_refused("SELECT 1e999", ErrorCode::Overflow, "1e999");
}

TEST_CASE("text, blobs and truth values are literals") {
  CHECK(literal("'it''s'") == "TEXT it's");
  CHECK(literal("X'00fF'") == "BLOB x'00ff'");
  CHECK(literal("false") == "BOOLEAN false");
  CHECK(expression("null").literal.is_null());
  check_refused("SELECT x'abc'", ErrorCode::Syntax, "hexadecimal");
  check_refused("SELECT x'0g'", ErrorCode::Syntax, "hexadecimal");
  check_refused("SELECT '\xff'", ErrorCode::Type, "UTF-8");
  check_refused("SELECT a\xff", ErrorCode::Type, "UTF-8");
}

TEST_CASE("a bare parameter follows the highest number so far") {
  CHECK(shape("f(?, ?, $1, ?5, ?)") == "(f #0 #1 #0 #4 #5)");
  CHECK(parse("SELECT ?3, ?1").parameter_count == 3);
  CHECK(parse("SELECT 1").parameter_count == 0);
  CHECK(parse("SELECT ?1000000").parameter_count == kMaxParameters);
  check_refused("SELECT ?0", ErrorCode::Syntax, "from 1");
  check_refused("SELECT ?1000000, ?", ErrorCode::Limit, "parameters");
  check_refused("SELECT $99999999999999999999999", ErrorCode::Limit, "parameters");
}

TEST_CASE("an operator's position is that of its symbol") {
  const ast::Expr sum = expression("a + b");
  CHECK(sum.position == 9);
  CHECK(sum.args[1].position == 11);
}

TEST_CASE("deep nesting is an error rather than a stack overflow") {
  CHECK(shape(repeat("(", kMaxNesting - 1) + "1" + repeat(")", kMaxNesting - 1)) == "1");
  for (const char* opening : {"(", "NOT ", "- ", "+", "f(", "CASE ", "a IN (", "CAST("}) {
    check_refused("SELECT " + repeat(opening, 100'000), ErrorCode::Limit, "nested");
  }
}

TEST_CASE("a chain of operators has a bounded height") {
  CHECK(expression("1" + repeat("+1", 1000)).height == 1001);
  for (const char* link : {"+1", "::int", " IS NULL", " NOT IN (1)", " BETWEEN 1 AND 2"}) {
    check_refused("SELECT 1" + repeat(link, 2000), ErrorCode::Limit, "deep");
  }
  const std::string chain = repeat("+1", 600);
  check_refused("SELECT f(1" + chain + ")" + chain, ErrorCode::Limit, "deep");
}

TEST_CASE("AND, OR and IN lists may be of any length") {
  CHECK(expression("a" + repeat(" OR a", 20'000)).args.size() == 20'001);
  CHECK(expression("a IN (1" + repeat(",1", 20'000) + ")").args.size() == 20'002);
}

TEST_CASE("a list of columns has a limit") {
  CHECK_NOTHROW(parse("SELECT 1" + repeat(",1", kMaxColumns - 1)));
  check_refused("SELECT 1" + repeat(",1", kMaxColumns), ErrorCode::Limit, "columns");
  check_refused("CREATE TABLE t (a INT" + repeat(",a INT", kMaxColumns) + ")", ErrorCode::Limit,
                "columns");
}

}  // namespace
}  // namespace ostraca::sql
