#include "api/shop.h"

namespace ostraca::test {
namespace {

// In this order the IDs are 3 6 9, 1 4 7 10, 2 5 8.
constexpr const char* kPage = "SELECT id FROM items WHERE stock > ? ORDER BY shelf LIMIT ? AFTER ?";

struct PagedShop : Shop {
  const std::string token = db.query(kPage, 0, 4, nullptr).next_token().value();
};

TEST_CASE_METHOD(PagedShop, "a token is safe in a URL") {
  CHECK(token.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789-_") == std::string::npos);
}

TEST_CASE_METHOD(PagedShop, "a token survives a restart, a new index and the loss of its row") {
  reopen();
  CHECK(lines_of(db.query(kPage, 0, 4, token)) == Lines{"4", "7", "10", "2"});
  db.execute("CREATE INDEX by_shelf ON items (shelf)");
  db.execute("DELETE FROM items WHERE id IN (1, 3, 7)");
  CHECK(lines_of(db.query(kPage, 0, 4, token)) == Lines{"4", "10", "2", "5"});
}

TEST_CASE_METHOD(PagedShop, "a token stays valid when LIMIT or OFFSET changes") {
  CHECK(lines_of(db.query(kPage, 0, 1, token)) == Lines{"4"});
  const std::string literal =
      "SELECT id FROM items WHERE stock > ? ORDER BY shelf LIMIT 2 OFFSET 3";
  CHECK(lines_of(db.query(literal + " AFTER " + quote_value(token), 0)) == Lines{"2", "5"});
}

TEST_CASE("a token does not depend on which values are written out") {
  const TempFolder folder;
  const auto db = Database::open(folder.path());
  db.execute_script(R"(
      CREATE TABLE t (id INTEGER PRIMARY KEY, d DATE, m DECIMAL(9,2), f DOUBLE, b BOOLEAN, s TEXT);
      INSERT INTO t VALUES (1, '2026-01-02', 1.5, 0.1, 1, 'a'), (2, '2026-01-02', 1.5, 0.1, 1, 'a');)");
  for (const std::string condition : {"d = '2026-01-02'", "d < '2026-01-02 12:00:00'", "m = 1.5",
                                      "m = '1.50'", "m > 1", "f = 0.1", "b = 1", "s = 'a'"}) {
    INFO(condition);
    const std::string page = "SELECT id FROM t WHERE " + condition + " ORDER BY id LIMIT 1";
    const std::optional<std::string> token = db.query(page).next_token();
    CHECK(token == db.prepare(page).query().next_token());
    CHECK(lines_of(db.query(page + " AFTER ?", token)) == Lines{"2"});
  }
}

TEST_CASE_METHOD(Shop, "tokens may be asked for before the rows are read") {
  Result page = db.query(kPage, 0, 4, nullptr);
  CHECK(page.scalar<int>() == 3);
  CHECK(!page.prev_token());
  CHECK(page.next_token());
  CHECK(lines_of(page) == Lines{"6", "9", "1"});
}

TEST_CASE_METHOD(Shop, "only a query with ORDER BY and LIMIT has tokens") {
  CHECK(!db.query("SELECT id FROM items LIMIT 2").next_token());
  CHECK(!db.query("SELECT id FROM items ORDER BY id").next_token());
  CHECK_THROWS_WITH(db.execute("SELECT id FROM items LIMIT 2 AFTER NULL"),
                    "AFTER needs an ORDER BY");
}

TEST_CASE_METHOD(PagedShop, "a token with any character changed, added or missing is refused") {
  std::vector<std::string> damaged = {token + "A", token + "=", "not a token"};
  for (std::size_t position = 0; position < token.size(); ++position) {
    damaged.push_back(token.substr(0, position));
    damaged.push_back(token);
    damaged.back()[position] = token[position] == 'A' ? 'Q' : 'A';
  }
  for (const std::string& text : damaged) {
    INFO(text);
    check_error(ErrorCode::BadToken, "token", [&] { db.execute(kPage, 0, 4, text); });
  }
}

TEST_CASE_METHOD(PagedShop, "a token of another query or other arguments is refused") {
  check_refused(ErrorCode::BadToken, "query", kPage, 1, 4, token);
  for (const char* sql :
       {"SELECT id FROM items WHERE stock > ? ORDER BY shelf DESC LIMIT ? AFTER ?",
        "SELECT id FROM items WHERE stock > ? ORDER BY stock LIMIT ? AFTER ?",
        "SELECT id FROM items WHERE stock >= ? ORDER BY shelf LIMIT ? AFTER ?",
        "SELECT n FROM shelves WHERE stock > ? ORDER BY shelf LIMIT ? AFTER ?"}) {
    check_refused(ErrorCode::BadToken, "query", sql, 0, 4, token);
  }
}

}  // namespace
}  // namespace ostraca::test
