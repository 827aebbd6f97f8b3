#include "api/shop.h"

namespace ostraca::test {

Shop::Shop() {
  db.execute_script(R"(
      CREATE TABLE items (id BIGINT PRIMARY KEY, name TEXT NOT NULL, shelf BIGINT,
                          price DECIMAL(6,2), stock BIGINT DEFAULT 5)
        SHARD BY HASH (shelf);
      CREATE UNIQUE INDEX by_name ON items (name);
      CREATE MATERIALIZED VIEW shelves AS
        SELECT shelf, COUNT(*) AS n, SUM(stock) AS stock FROM items GROUP BY shelf;)");
  db.transact([](Transaction& tx) {
    for (int id = 1; id <= 10; ++id) {
      tx.execute("INSERT INTO items VALUES (?1, ?2, ?1 % 3, ?1 + 0.5, 100)", id,
                 "item " + std::to_string(id));
    }
  });
}

void Shop::reopen(const Options& options) {
  db.close();
  db = Database::open(folder.path(), options);
}

Lines Shop::contents() const {
  db.execute("VERIFY");
  Lines lines = lines_of(db.query("SELECT * FROM items ORDER BY id"));
  const Lines totals = lines_of(db.query("SELECT * FROM shelves ORDER BY shelf"));
  lines.insert(lines.end(), totals.begin(), totals.end());
  return lines;
}

int stock_of(const Session& session, int id) {
  return session.query("SELECT stock FROM items WHERE id = ?", id).scalar<int>();
}

}  // namespace ostraca::test
