#include <fstream>
#include <map>
#include <set>

#include "api/shop.h"
#include "support/threads.h"

namespace ostraca::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCreateOrders =
    "CREATE TABLE orders (id BIGINT PRIMARY KEY, user_id BIGINT NOT NULL, amount DECIMAL(12,2))"
    " SHARD BY GENE (user_id)";

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    std::string& bytes = files[entry.path()];
    if (entry.is_regular_file()) {
      bytes.resize(entry.file_size());
      std::ifstream(entry.path(), std::ios::binary).read(bytes.data(), std::ssize(bytes));
    }
  }
  return files;
}

TEST_CASE("a first program creates, inserts, queries and transacts") {
  const TempFolder folder;
  auto db = Database::open(folder.path() / "shop", {.shards = 8});
  db.execute(kCreateOrders);
  const Outcome outcome =
      db.execute("INSERT INTO orders (user_id, amount) VALUES (?, ?)", 10086, "59.90");
  CHECK(outcome.changed == 1);

  std::vector<std::int64_t> ids;
  auto recent = db.prepare("SELECT * FROM orders WHERE user_id = ? ORDER BY id DESC LIMIT 10");
  for (const auto& row : recent.query(10086)) {
    ids.push_back(row.get<std::int64_t>("id"));
  }
  CHECK(ids == std::vector{outcome.generated_key.value()});

  db.transact([&](Transaction& tx) {
    tx.execute("UPDATE orders SET amount = amount - 5 WHERE user_id = ?", 10086);
  });
  CHECK(db.query("SELECT amount FROM orders").scalar<std::string>() == "54.90");
}

TEST_CASE("many threads run the first program's steps on one database and one statement") {
  constexpr int kThreads = 8;
  constexpr int kOrders = 25;
  const TempFolder folder;
  auto db = Database::open(folder.path() / "shop", {.shards = 8});
  db.execute(kCreateOrders);
  auto recent = db.prepare("SELECT * FROM orders WHERE user_id = ? ORDER BY id DESC LIMIT 10");
  std::atomic<int> pages_out_of_date = 0;
  on_threads(kThreads, [&](int thread) {
    const int user = 10086 + thread % 2;
    for (int order = 0; order < kOrders; ++order) {
      const std::int64_t id =
          db.execute("INSERT INTO orders (user_id, amount) VALUES (?, ?)", user, "59.90")
              .generated_key.value();
      pages_out_of_date += recent.query(user).scalar<std::int64_t>() < id ? 1 : 0;
      db.transact([&](Transaction& tx) {
        // Reading all the user's orders makes the threads of one user conflict.
        tx.execute("UPDATE orders SET amount = amount - 5 WHERE user_id = ? AND id + 0 = ?", user,
                   id);
      });
    }
  });
  CHECK(pages_out_of_date == 0);
  CHECK(
      lines_of(db.query("SELECT user_id, amount, COUNT(*) FROM orders GROUP BY 1, 2 ORDER BY 1")) ==
      Lines{"10086|54.90|100", "10087|54.90|100"});
  CHECK_NOTHROW(db.execute("VERIFY"));
}

TEST_CASE_METHOD(Shop, "gene IDs carry their gene and never repeat, across restarts too") {
  db.execute_script(R"(
      CREATE TABLE hashed (id BIGINT PRIMARY KEY, owner BIGINT) SHARD BY GENE (owner);
      CREATE TABLE low (id BIGINT PRIMARY KEY, owner BIGINT)
        SHARD BY GENE (owner) WITH (gene = 'low_bits', epoch_ms = 1288834974657))");
  const auto insert = [&](const char* table, int owner) {
    return db.table(table).insert(nullptr, owner).generated_key.value();
  };
  std::set<std::int64_t> ids;
  for (int round = 0; round < 3; ++round) {
    const std::int64_t id = insert("hashed", 10086);
    CHECK(id > 0);
    CHECK((id >> 13 & 1023) == gene_of(10086));
    CHECK(ids.insert(id).second);
    CHECK((insert("low", 10086) >> 13 & 1023) == (10086 & 1023));
    db.execute("DELETE FROM hashed");
    reopen();
  }
}

TEST_CASE_METHOD(Shop, "an existing database keeps its rows and its shard count") {
  const Lines before = contents();
  reopen({.shards = 16});
  CHECK(db.shard_count() == 4);
  CHECK(contents() == before);
  CHECK(count_rows(db, "ostraca_shards") == 4);
  CHECK(db.query("SELECT SUM(row_count) FROM ostraca_placement WHERE table_name = 'items'")
            .scalar<int>() == 10);
}

TEST_CASE_METHOD(Shop, "a closed folder can be copied") {
  const Lines before = contents();
  db.close();
  const TempFolder copy;
  fs::copy(folder.path(), copy.path(), fs::copy_options::recursive);
  fs::remove_all(folder.path());
  db = Database::open(copy.path());
  CHECK(contents() == before);
}

TEST_CASE("a missing folder is created now, on the first write, or never") {
  const TempFolder parent;
  const fs::path path = parent.path() / "new";
  check_error(ErrorCode::NotADatabase, "no database",
              [&] { Database::open(path, {.create = Create::Never}); });
  check_error(ErrorCode::NotADatabase, "no database",
              [&] { Database::open(path, {.read_only = true}); });

  Database db = Database::open(path, {.create = Create::OnFirstWrite});
  CHECK(db.query("SELECT 1 + 1").scalar<int>() == 2);
  check_error(ErrorCode::Schema, "t", [&] { db.execute("INSERT INTO t VALUES (1)"); });
  CHECK(!fs::exists(path));
  db.execute("CREATE TABLE t (a BIGINT)");
  db.close();
  CHECK(count_rows(Database::open(path, {.create = Create::Never}), "t") == 0);

  Database::open(parent.path() / "now").close();
  CHECK(Database::open(parent.path() / "now", {.create = Create::Never}).shard_count() == 8);
}

TEST_CASE("a folder that is not a database is refused and left as it was") {
  const TempFolder folder;
  std::ofstream(folder.path() / "notes.txt") << "not a database";
  const auto before = files_in(folder.path());
  check_error(ErrorCode::NotADatabase, "notes.txt", [&] { Database::open(folder.path()); });
  check_error(ErrorCode::NotADatabase, "file",
              [&] { Database::open(folder.path() / "notes.txt"); });
  CHECK(files_in(folder.path()) == before);
}

TEST_CASE("options out of range are refused before anything is created") {
  const TempFolder folder;
  const fs::path path = folder.path() / "new";
  check_error(ErrorCode::Misuse, "shards", [&] { Database::open(path, {.shards = 0}); });
  check_error(ErrorCode::Misuse, "1025", [&] { Database::open(path, {.shards = 1025}); });
  check_error(ErrorCode::Misuse, "memory", [&] { Database::open(path, {.memory = 1 << 20}); });
  CHECK(!fs::exists(path));
}

TEST_CASE_METHOD(Shop, "a writer has the folder alone") {
  check_error(ErrorCode::InUse, "in use", [&] { Database::open(folder.path()); });
  reopen({.read_only = true});
  check_error(ErrorCode::InUse, "in use", [&] { Database::open(folder.path()); });
  CHECK(count_rows(Database::open(folder.path(), {.read_only = true}), "items") == 10);
}

TEST_CASE_METHOD(Shop, "a read-only database refuses every write and changes no file") {
  db.close();
  const auto before = files_in(folder.path());
  reopen({.read_only = true});
  for (const char* sql :
       {"INSERT INTO items (id, name) VALUES (11, 'new')", "UPDATE items SET stock = 0",
        "DELETE FROM items WHERE id = 99", "CREATE TABLE other (a BIGINT)",
        "CREATE INDEX by_price ON items (price)", "DROP INDEX by_name", "REINDEX"}) {
    check_refused(ErrorCode::ReadOnly, "read-only", sql);
  }
  check_error(ErrorCode::ReadOnly, "read-only", [&] { db.load("items").finish(); });
  CHECK(db.transact([](Transaction& tx) { return stock_of(tx, 1); }) == 100);
  db.close();
  const bool unchanged = files_in(folder.path()) == before;
  CHECK(unchanged);
}

TEST_CASE_METHOD(Shop, "handles that outlive their database throw") {
  const Statement statement = db.prepare("SELECT * FROM items");
  Result result = statement.query();
  const Row row = result.first().value();
  const Table items = db.table("items");
  const Connection connection = db.connect();
  connection.execute_script("BEGIN; DELETE FROM items");
  { const Database last_owner = std::move(db); }

  check_error(ErrorCode::Misuse, "closed", [&] { statement.query(); });
  check_error(ErrorCode::Misuse, "closed", [&] { result.all(); });
  check_error(ErrorCode::Misuse, "closed", [&] { items.get(1); });
  check_error(ErrorCode::Misuse, "closed", [&] { connection.execute("COMMIT"); });
  check_error(ErrorCode::Misuse, "moved", [&] { count_rows(db, "items"); });
  CHECK(row.get<std::string>("name").starts_with("item"));
  CHECK(count_rows(Database::open(folder.path()), "items") == 10);
}

}  // namespace
}  // namespace ostraca::test
