#include <future>

#include "api/shop.h"

namespace ostraca::test {
namespace {

TEST_CASE_METHOD(Shop, "a load takes unsorted rows beyond the budget, with indexes and totals") {
  constexpr int kLoadedRows = 50'000;
  reopen({.memory = 8 << 20});
  const int kept = GENERATE(0, 10);
  db.execute("DELETE FROM items WHERE id > ?", kept);
  db.execute("CREATE BITMAP INDEX by_stock ON items (stock)");

  Loader loader = db.load("items", {"name", "id", "shelf"});
  for (std::int64_t row = 0; row < kLoadedRows; ++row) {
    const std::int64_t id = 100 + row * 7919 % kLoadedRows;
    loader.add(std::to_string(id) + std::string(100, 'x'), id, row % 100);
  }
  CHECK(count_rows(db, "items") == kept);
  CHECK(loader.finish() == kLoadedRows);

  reopen();
  CHECK(db.query("SELECT SUM(n) FROM shelves").scalar<int>() == kLoadedRows + kept);
  CHECK(db.table("items").count({{"stock", 5}}) == kLoadedRows);
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "a loader that is not finished loads nothing") {
  const Lines before = contents();
  db.load("items").add(11, "rope", 1, 1, 1);
  CHECK(contents() == before);
  CHECK(db.table("items").erase(1));
}

TEST_CASE_METHOD(Shop, "a duplicate among the loaded rows or with the table fails the whole load") {
  using Duplicate = std::pair<int, std::string>;
  const Duplicate duplicate = GENERATE(Duplicate{11, "nail"}, Duplicate{12, "rope"},
                                       Duplicate{1, "nail"}, Duplicate{12, "item 1"});
  const Lines before = contents();
  check_error(ErrorCode::Constraint, "duplicate", [&] {
    Loader loader = db.load("items", {"id", "name", "shelf"});
    loader.add(11, "rope", 4);
    loader.add(duplicate.first, duplicate.second, 5);
    loader.finish();
  });
  CHECK(contents() == before);
}

TEST_CASE_METHOD(Shop, "a bad value ends the load") {
  check_error(ErrorCode::Schema, "colour", [&] { db.load("items", {"id", "colour"}); });
  Loader loader = db.load("items", {"id", "name"});
  loader.add(11, "rope");
  check_error(ErrorCode::Type, "twelve", [&] { loader.add("twelve", "nail"); });
  CHECK_THROWS_AS(loader.add(13, "hook"), Error);
  CHECK_THROWS_AS(loader.finish(), Error);
  CHECK(count_rows(db, "items") == 10);
  CHECK(db.table("items").erase(1));
}

TEST_CASE_METHOD(Shop, "a load inside a transaction joins its writes") {
  const Connection connection = db.connect();
  connection.execute_script("BEGIN; DELETE FROM items WHERE id = 1");
  Loader loader = connection.load("items", {"id", "name"});
  loader.add(1, "rope");
  loader.add(11, "nail");
  CHECK(loader.finish() == 2);
  CHECK(count_rows(connection, "items") == 11);
  CHECK(count_rows(db, "items") == 10);

  const bool commit = GENERATE(true, false);
  connection.execute(commit ? "COMMIT" : "ROLLBACK");
  CHECK(stock_of(db, 1) == (commit ? 5 : 100));
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "another thread's write waits for a load, and this thread's is an error") {
  Loader loader = db.load("items", {"id", "name"});
  loader.add(11, "rope");
  CHECK_THROWS_AS(db.execute("DELETE FROM items"), Error);
  auto writer = std::async(std::launch::async, [&] { return db.execute("DELETE FROM items"); });
  loader.finish();
  CHECK(writer.get().changed == 11);
}

}  // namespace
}  // namespace ostraca::test
