#include <algorithm>

#include <fmt/core.h>

#include "shell/process.h"
#include "support/catch.h"

namespace ostraca::test {
namespace {

class Items : public Sandbox {
 public:
  Items() {
    output_of({"db", "CREATE TABLE items (id BIGINT PRIMARY KEY, name TEXT, price DECIMAL(6,2))",
               "INSERT INTO items VALUES (1, 'tea', 2.5), (20, '茶碗', NULL)"});
  }

  std::string printed_with(Arguments options) const {
    options.insert(options.end(), {"db", "SELECT * FROM items ORDER BY id"});
    return output_of(options);
  }
};

TEST_CASE_METHOD(Items, "each mode lays out a result in its own way") {
  CHECK(printed_with({}) == "1|tea|2.50\n20|茶碗|\n");
  CHECK(printed_with({"--csv"}) == "id,name,price\n1,tea,2.50\n20,茶碗,\n");
  CHECK(printed_with({"--json"}) == R"([{"id":1,"name":"tea","price":2.50},
{"id":20,"name":"茶碗","price":null}]
)");
  CHECK(printed_with({"--mode", "jsonl"}) == R"({"id":1,"name":"tea","price":2.50}
{"id":20,"name":"茶碗","price":null}
)");
  CHECK(printed_with({"--mode", "line"}) ==
        "   id = 1\n name = tea\nprice = 2.50\n\n   id = 20\n name = 茶碗\nprice = \n");
  CHECK(printed_with({"--mode", "box"}) ==
        "┌────┬──────┬───────┐\n"
        "│ id │ name │ price │\n"
        "├────┼──────┼───────┤\n"
        "│  1 │ tea  │  2.50 │\n"
        "│ 20 │ 茶碗 │  NULL │\n"
        "└────┴──────┴───────┘\n");
  CHECK(printed_with({"--mode", "markdown"}) ==
        "| id | name | price |\n"
        "|----|------|-------|\n"
        "|  1 | tea  |  2.50 |\n"
        "| 20 | 茶碗 |  NULL |\n");
}

TEST_CASE_METHOD(Items, "the header, the separator and the text of NULL can be chosen") {
  CHECK(printed_with({"--header", "--separator", "; ", "--nullvalue", "-"}) ==
        "id; name; price\n1; tea; 2.50\n20; 茶碗; -\n");
  CHECK(printed_with({"--noheader", "--separator", ".", "--csv"}) == "1.tea.\"2.50\"\n20.茶碗.\n");
  CHECK(printed_with({"--header", "--noheader", "--separator", ""}) == "1tea2.50\n20茶碗\n");
}

TEST_CASE_METHOD(Items, "an empty JSON result is an array, and a write prints nothing") {
  CHECK(output_of({"--json", "db", "DELETE FROM items", "SELECT * FROM items"}) == "[]\n");
}

TEST_CASE_METHOD(Sandbox, "JSON keeps every digit, and escapes what a string cannot hold") {
  CHECK(output_of({"--json", "db",
                   "SELECT 12345678901234567890.123456789010 AS d, 9223372036854775807 AS i,"
                   " TRUE AS b, DATE '2026-01-31' AS day, x'00ff' AS bytes,"
                   " 'a\"\\\n\x1b\xc2\x9b' AS \"t\"\"\""}) ==
        R"([{"d":12345678901234567890.123456789010,"i":9223372036854775807,"b":true,)"
        R"("day":"2026-01-31","bytes":"x'00ff'","t\"":"a\"\\\n\u001b\u009b"}])"
        "\n");
}

TEST_CASE_METHOD(Sandbox, "CSV tells NULL from any text") {
  CHECK(output_of({"--csv", "--noheader", "db", "SELECT NULL, '', 'a,b', 'say \"hi\"', 'x\ny'"}) ==
        ",\"\",\"a,b\",\"say \"\"hi\"\"\",\"x\ny\"\n");
  CHECK(output_of({"--csv", "--noheader", "--nullvalue", "NA", "db", "SELECT NULL, 'NA'"}) ==
        "NA,\"NA\"\n");
}

TEST_CASE_METHOD(Sandbox, "CSV disarms text that is a formula, but no number") {
  const std::string query = "SELECT '=1+1' AS \"@a\", '+x' AS b, '''-y' AS c, -5 AS d, '''z' AS e";
  CHECK(output_of({"--csv", "db", query}) == "'@a,b,c,d,e\n'=1+1,'+x,''-y,-5,'z\n");
  CHECK(output_of({"--csv", "--raw", "db", query}) == "@a,b,c,d,e\n=1+1,+x,'-y,-5,'z\n");
}

TEST_CASE_METHOD(Sandbox, "Markdown keeps text from becoming markup") {
  CHECK(contains(output_of({"--mode", "markdown", "db", "SELECT '<b>|_x_\n[y]' AS user_id"}),
                 R"(| \<b\>\|\_x\_\n\[y\] |)"));
}

TEST_CASE_METHOD(Sandbox, "piped list output is the stored bytes") {
  CHECK(output_of({"db", "SELECT '=\x1b[2J|\r\n'"}) == "=\x1b[2J|\r\n\n");
}

TEST_CASE_METHOD(Sandbox, "stored text sends no escape sequence to a terminal") {
  const std::string mode = GENERATE("box", "list", "csv", "json", "jsonl", "line", "markdown");
  Conversation shell(*this,
                     {"--keep-going", "--mode", mode, "db",
                      "CREATE TABLE \"\x1b[1m\" (\"\x1b[2m\" TEXT PRIMARY KEY)",
                      "INSERT INTO \"\x1b[1m\" VALUES ('\x1b[2J\xc2\x9b\x07')",
                      "SELECT * FROM \"\x1b[1m\"", "SELECT \"\x1b[3m\"", ".schema", ".print done"},
                     Conversation::Channel::Terminal);
  const std::string shown = shell.await("done");
  CAPTURE(mode, shown);
  CHECK(contains(shown, "2J"));
  CHECK(shown.find_first_of("\x1b\x9b\x07") == std::string::npos);
}

TEST_CASE_METHOD(Sandbox, "a terminal gets a box, and with --raw the stored bytes") {
  Conversation shell(*this, {"--raw", "db", "SELECT '\x1b[1m' AS t"},
                     Conversation::Channel::Terminal);
  CHECK(contains(shell.await("┘"), "│ \x1b[1m"));
}

TEST_CASE_METHOD(Sandbox, "a result larger than any buffer loses no row") {
  constexpr int kRows = 30'000;
  std::string script = "CREATE TABLE t (id BIGINT PRIMARY KEY); INSERT INTO t VALUES (1)";
  for (int id = 2; id <= kRows; ++id) {
    script += fmt::format(",({})", id);
  }
  output_of({"db"}, script);
  CHECK(std::ranges::count(output_of({"db", "SELECT id FROM t"}), '\n') == kRows);
  const std::string box = output_of({"--mode", "box", "db", "SELECT id FROM t ORDER BY id"});
  CHECK(std::ranges::count(box, '\n') == kRows + 4);
  CHECK(box.ends_with("│ 30000 │\n└───────┘\n"));
}

TEST_CASE_METHOD(Sandbox, "a failed write of results stops even --keep-going") {
  const Finished finished =
      run({"--keep-going", "db", "SELECT 1", "CREATE TABLE t (a BIGINT)"}, "", "/dev/full");
  CHECK(finished.status == 1);
  CHECK(finished.err == "Error: cannot write to stdout: No space left on device\n");
  CHECK(output_of({"db", ".tables"}).empty());
}

}  // namespace
}  // namespace ostraca::test
