#include <algorithm>

#include "shell/process.h"
#include "support/catch.h"

namespace ostraca::test {
namespace {

std::string repeat(std::string_view text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) {
    repeated += text;
  }
  return repeated;
}

TEST_CASE_METHOD(Sandbox, "only a semicolon outside quotes and comments ends a statement") {
  CHECK(output_of({"db"},
                  "\xef\xbb\xbf-- it's a script;\r\n"
                  ".print it's on\r\n"
                  "SELECT 'a;\n.quit' /* ; */ AS \";\";;; SELECT -- ;\n"
                  ".5;\n"
                  "/* before\n a command */ .print two  'three  four'\n"
                  "SELECT 3 -- no semicolon") == "it's on\na;\n.quit\n0.5\ntwo three  four\n3\n");
}

TEST_CASE_METHOD(Sandbox, "blank input succeeds") {
  CHECK(output_of({"db"}).empty());
  CHECK(output_of({"db", "", " ; ", "-- nothing", "/* at all */"}).empty());
}

TEST_CASE_METHOD(Sandbox, "input that ends inside a quote or a comment is an error") {
  const Finished finished = run({"db"}, GENERATE("SELECT 1; SELECT 'a", "SELECT 1; /* a"));
  CHECK(finished.status == 1);
  CHECK(finished.out == "1\n");
  CHECK(contains(finished.err, "unterminated"));
}

TEST_CASE_METHOD(Sandbox, "a script stops at its first failure, unless told to keep going") {
  const std::string script = "SELECT 1; SELEC 'x;y'; SELECT 2;\n.nope\nSELECT nope; SELECT 3;";
  const Finished stopped = run({"db"}, script);
  CHECK(stopped.status == 1);
  CHECK(stopped.out == "1\n");

  const Finished continued = run({"--keep-going", "db"}, script);
  CHECK(continued.status == 1);
  CHECK(continued.out == "1\n2\n3\n");

  CHECK(run({"db", "SELECT nope", "SELECT 1"}).out.empty());
}

TEST_CASE_METHOD(Sandbox, "an error gives its file and line, with a caret under the cause") {
  write("bad.sql", "SELECT 1;\n\nSELECT\n\t'茶', 2 +, 3\nFROM t;");
  const Finished finished = run({"db", ".read bad.sql"});
  CHECK(finished.err.starts_with("Error: bad.sql:4: "));
  CHECK(
      finished.err.ends_with("\n   '茶', 2 +, 3"
                             "\n            ^\n"));
}

TEST_CASE_METHOD(Sandbox, "an error shows only its surroundings of a long line") {
  const Finished finished = run({"db", "SELECT " + repeat("1+", 200) + "," + repeat("2+", 200)});
  CHECK(finished.err.ends_with("\n  ..." + repeat("1+", 30) + "," + repeat("2+", 19) + "2...\n" +
                               std::string(65, ' ') + "^\n"));
}

TEST_CASE_METHOD(Sandbox, "bytes that are not text are an error, shown safely") {
  const Finished finished = run({"db"}, std::string("SELECT \0\xff\x1b;", 11));
  CHECK(finished.status == 1);
  CHECK(contains(finished.err, R"(SELECT \x00\xff\x1b;)"));
}

TEST_CASE_METHOD(Sandbox, "a huge statement, and very many on one line, arrive whole") {
  CHECK(output_of({"db"}, "SELECT LENGTH('" + repeat("a;\n", 2'000'000) + "');") == "6000000\n");
  CHECK(std::ranges::count(output_of({"db"}, repeat("SELECT 1;", 20'000)), '1') == 20'000);
}

TEST_CASE_METHOD(Sandbox, "a statement on a pipe is answered before more input comes") {
  Conversation shell(*this, {"db"}, Conversation::Channel::Socket);
  shell.send("SELECT LENGTH('" + repeat(";", 300'000));
  shell.send("');");
  CHECK(shell.await("\n") == "300000\n");
}

TEST_CASE_METHOD(Sandbox, "Ctrl-C ends a script that waits for input, without its half statement") {
  Conversation shell(*this, {"--keep-going", "db"}, Conversation::Channel::Socket);
  shell.send("SELECT 1; SELECT 2");
  shell.await("1\n");
  shell.interrupt();
  CHECK(shell.await("\n") == "Error: interrupted\n");
  CHECK(shell.finish() == 1);
}

TEST_CASE_METHOD(Sandbox, "a transaction spans commands, and rolls back if it is left open") {
  output_of({"db", "CREATE TABLE t (a BIGINT)", "BEGIN", "INSERT INTO t VALUES (1)", "COMMIT"});
  const Finished finished = run({"db", "BEGIN", "INSERT INTO t VALUES (2)"});
  CHECK(finished.status == 0);
  CHECK(contains(finished.err, "rolled back"));
  CHECK(output_of({"db", "SELECT a FROM t"}) == "1\n");
}

}  // namespace
}  // namespace ostraca::test
