#include "api/shop.h"

namespace ostraca::test {
namespace {

Lines ids_of(Result& page) {
  Lines ids;
  for (const Row& row : page) {
    ids.push_back(row["id"].to_string());
  }
  return ids;
}

TEST_CASE_METHOD(Shop, "a table handle gets, inserts, updates and erases by key") {
  const Table items = db.table("ITEMS");
  CHECK(items.columns().size() == 5);
  CHECK(!items.get(11));
  CHECK(items.insert(11, "rope", 7, "2.499", nullptr).changed == 1);
  CHECK(line_of(items.get(11).value()) == "11|rope|7|2.50|NULL");
  items.insert({{"name", "nail"}, {"id", 12}});
  CHECK(line_of(items.get(12).value()) == "12|nail|NULL|NULL|5");

  CHECK(items.update(11, {{"shelf", 8}, {"stock", 3}}));
  CHECK(line_of(items.get(11).value()) == "11|rope|8|2.50|3");
  CHECK(!items.update(99, {{"stock", 3}}));
  CHECK(items.erase(11));
  CHECK(!items.erase(11));
  CHECK(items.count() == 11);
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "a composite key is given as a value for each column") {
  db.execute(
      "CREATE TABLE seats (taken BOOLEAN, seat TEXT, hall BIGINT, PRIMARY KEY (hall, seat))");
  const Table seats = db.table("seats");
  seats.insert(false, "A1", 2);
  CHECK(seats.update({2, "A1"}, {{"taken", true}}));
  CHECK(seats.get(2, "A1").value().get<bool>("taken"));
  check_error(ErrorCode::Misuse, "key", [&] { seats.get(2); });
  CHECK(seats.erase(2, "A1"));
}

TEST_CASE_METHOD(Shop, "a table handle counts by values, and NULL matches NULL") {
  const Table items = db.table("items");
  items.update(1, {{"shelf", nullptr}});
  CHECK(items.count({{"shelf", 1}}) == 3);
  CHECK(items.count({{"shelf", nullptr}}) == 1);
  CHECK(items.count({{"shelf", 1}, {"price", "4.50"}}) == 1);
}

TEST_CASE_METHOD(Shop, "a table handle pages by offset and by token") {
  const Table items = db.table("items");
  Result by_key = items.page({.limit = 3, .offset = 8});
  CHECK(ids_of(by_key) == Lines{"9", "10"});

  PageRequest request = {
      .where = {{"shelf", 1}}, .order_by = {{"price", Direction::Descending}}, .limit = 3};
  Result first = items.page(request);
  CHECK(ids_of(first) == Lines{"10", "7", "4"});
  request.after = first.next_token();
  Result second = items.page(request);
  CHECK(ids_of(second) == Lines{"1"});
  CHECK(!second.next_token());

  request.before = second.prev_token();
  check_error(ErrorCode::Misuse, "before", [&] { items.page(request); });
  request.after.reset();
  Result back = items.page(request);
  CHECK(ids_of(back) == Lines{"10", "7", "4"});
}

TEST_CASE_METHOD(Shop, "a handle reads a view and cannot write it") {
  const Table shelves = db.table("shelves");
  CHECK(line_of(shelves.get(1).value()) == "1|4|400");
  CHECK(shelves.count() == 3);
  check_error(ErrorCode::Schema, "shelves", [&] { shelves.erase(1); });
  check_error(ErrorCode::Schema, "shelves", [&] { db.load("shelves"); });
}

TEST_CASE_METHOD(Shop, "a table handle refuses what SQL would") {
  const Lines before = contents();
  const Table items = db.table("items");
  check_error(ErrorCode::Schema, "absent", [&] { db.table("absent"); });
  check_error(ErrorCode::Schema, "colour", [&] { items.update(1, {{"colour", "red"}}); });
  check_error(ErrorCode::Schema, "colour", [&] { items.page({.order_by = {{"colour"}}}); });
  check_error(ErrorCode::Type, "many", [&] { items.update(1, {{"stock", "many"}}); });
  check_error(ErrorCode::Constraint, "by_name", [&] { items.insert(11, "item 1", 0, 1, 1); });
  CHECK_THROWS_AS(items.insert(11, "too few"), Error);
  CHECK(contents() == before);

  db.execute("DROP TABLE items CASCADE");
  check_error(ErrorCode::Schema, "items", [&] { items.get(1); });
}

}  // namespace
}  // namespace ostraca::test
