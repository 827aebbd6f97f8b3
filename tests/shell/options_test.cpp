#include <algorithm>
#include <filesystem>

#include "shell/process.h"
#include "support/catch.h"

namespace ostraca::test {
namespace {

constexpr const char* kCreate =
    "CREATE TABLE t (id BIGINT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)";

TEST_CASE_METHOD(Sandbox, "wrong usage names its cause, exits with 2 and creates nothing") {
  const auto [option, value] = GENERATE(table<std::string, std::string>({
      {"--shards", "0"},
      {"--shards", "1025"},
      {"--shards", "many"},
      {"--memory", "0"},
      {"--memory", "1MiB"},
      {"--memory", "-1GiB"},
      {"--memory", "1.5GiB"},
      {"--memory", "12 parsecs"},
      {"--memory", "99999999999TiB"},
      {"--mode", "html"},
      {"--csv", "--json"},
      {"--frobnicate", "--csv"},
  }));
  const Finished finished = run({option, value, "db", kCreate});
  CAPTURE(option, value, finished.err);
  CHECK(finished.status == 2);
  CHECK(contains(finished.err, option));
  CHECK(finished.out.empty());
  CHECK(!std::filesystem::exists(path("db")));
}

TEST_CASE_METHOD(Sandbox, "the database is required, except for help and the version") {
  CHECK(run({}).status == 2);
  CHECK(run({"demo"}).status == 2);
  CHECK(contains(output_of({"--help"}), "--keep-going"));
  CHECK(contains(output_of({"--version"}), "."));
}

TEST_CASE_METHOD(Sandbox, "an option may have one dash, as in sqlite3") {
  CHECK(output_of({"-header", "-separator", ";", "db", "SELECT 1 AS a, 2 AS b"}) == "a;b\n1;2\n");
  CHECK(output_of({"-csv", "-noheader", "db", "SELECT 1, 2"}) == "1,2\n");
}

TEST_CASE_METHOD(Sandbox, "the folder is created by the first write") {
  CHECK(output_of({"db", "SELECT 1", ".tables"}) == "1\n");
  CHECK(run({"db", "SELECT * FROM missing"}).status == 1);
  CHECK(!std::filesystem::exists(path("db")));
  output_of({"db", kCreate});
  CHECK(output_of({"db", "SELECT COUNT(*) FROM t"}) == "3\n");
}

TEST_CASE_METHOD(Sandbox, "--shards applies to a new database only") {
  output_of({"--shards", "3", "--memory", "16MiB", "db", kCreate});
  CHECK(std::ranges::count(output_of({"db", ".shards", "--shards=5"}), '\n') == 3);
}

TEST_CASE_METHOD(Sandbox, "--readonly refuses writes and never creates") {
  CHECK(run({"--readonly", "db", kCreate}).status == 3);
  CHECK(!std::filesystem::exists(path("db")));
  output_of({"db", kCreate});
  CHECK(run({"--readonly", "db", "DELETE FROM t"}).status == 1);
  CHECK(output_of({"--readonly", "db", "SELECT COUNT(*) FROM t"}) == "3\n");
}

TEST_CASE_METHOD(Sandbox, "a folder that holds something else exits with 3 and stays as it is") {
  std::filesystem::create_directory(path("db"));
  write("db/notes.txt", "mine");
  const Finished finished = run({"db", kCreate});
  CHECK(finished.status == 3);
  CHECK(contains(finished.err, "db"));
  CHECK(std::distance(std::filesystem::directory_iterator(path("db")), {}) == 1);
}

TEST_CASE_METHOD(Sandbox, "damaged files exit with 3") {
  output_of({"db", kCreate});
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path("db"))) {
    if (entry.path().extension() == ".ldb") {
      write(entry.path(), std::string(entry.file_size(), 'x'));
    }
  }
  const Finished finished = run({"db", "SELECT SUM(id) FROM t"});
  CHECK(finished.status == 3);
  CHECK(finished.out.empty());
}

TEST_CASE_METHOD(Sandbox, "a second process is told that the database is in use") {
  Conversation first(*this, {"db"}, Conversation::Channel::Socket);
  first.send(std::string(kCreate) + "; SELECT 'open';");
  first.await("open\n");
  const Finished second = run({"db", "SELECT 1"});
  CHECK(second.status == 3);
  CHECK(contains(second.err, "in use"));

  first.send(".quit\n");
  CHECK(first.finish() == 0);
  CHECK(output_of({"db", "SELECT COUNT(*) FROM t"}) == "3\n");
}

TEST_CASE_METHOD(Sandbox, "--stats writes one JSON line for each statement and nothing else") {
  output_of({"db", kCreate});
  const Finished finished =
      run({"--stats", "--keep-going", "db", "SELECT * FROM t WHERE id = 2; -- one row",
           ".print dot", "DELETE FROM t WHERE id = 3", "SELECT \"no\"\"such\" FROM t",
           "SELECT id FROM t ORDER BY id LIMIT 1"});
  CHECK(finished.status == 1);
  CHECK(finished.out == "2\ndot\n1\n");
  const std::string cost = R"("entries_read":\d+,"seconds":\d+\.\d+,)";
  const std::string no_tokens = R"("next":null,"prev":null\}\n)";
  CHECK_THAT(finished.err,
             Catch::Matchers::Matches(R"(\{"rows":1,"changed":0,"shards":1,)" + cost + no_tokens +
                                      R"(\{"rows":0,"changed":1,"shards":1,)" + cost + no_tokens +
                                      R"(\{"error":"([^"\\\n]|\\.)*such([^"\\\n]|\\.)*"\}\n)" +
                                      R"(\{"rows":1,"changed":0,"shards":\d+,)" + cost +
                                      R"("next":"[-\w]+","prev":null\}\n)"));
}

TEST_CASE_METHOD(Sandbox, "the token of a stats line continues the query in another run") {
  output_of({"db", kCreate});
  const std::string query = "SELECT id FROM t ORDER BY id LIMIT 2";
  const std::string line = run({"--stats", "db", query}).err;
  const std::string key = R"("next":")";
  const std::size_t begin = line.find(key) + key.size();
  const std::string token = line.substr(begin, line.find('"', begin) - begin);
  CHECK(output_of({"db", query + " AFTER '" + token + "'"}) == "3\n");
}

TEST_CASE_METHOD(Sandbox, "the demo loads the orders and shows what each query touched") {
  const Finished finished = run({"demo", "db", "--rows", "2000", "--shards", "3"});
  CAPTURE(finished.out, finished.err);
  CHECK(finished.status == 0);
  CHECK(contains(finished.out, "shards: 1 of 3"));
  CHECK(contains(finished.out, "AFTER '"));
  CHECK(contains(finished.out, "-- 8. The top 10 merchants"));
  CHECK(output_of({"db", "SELECT COUNT(*) FROM orders", ".tables"}) ==
        "2000\ndaily_totals\nmerchant_totals\norders\n");
  CHECK(run({"db", "VERIFY"}).status == 0);
}

TEST_CASE_METHOD(Sandbox, "the demo runs on a single order, but not on none") {
  CHECK(run({"demo", "db", "--rows", "0"}).status == 2);
  CHECK(run({"demo", "db", "--rows", "1"}).status == 0);
}

TEST_CASE_METHOD(Sandbox, "the demo leaves a database with tables alone") {
  output_of({"db", kCreate});
  const Finished finished = run({"demo", "db", "--rows", "10"});
  CHECK(finished.status == 1);
  CHECK(contains(finished.err, "already holds tables"));
  CHECK(output_of({"db", ".tables"}) == "t\n");
}

}  // namespace
}  // namespace ostraca::test
