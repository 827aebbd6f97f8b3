#include <ostraca/ostraca.h>

#include <iostream>

int main() try {
  auto db = ostraca::Database::open("shop", {.shards = 8});
  db.execute(
      "CREATE TABLE orders (id BIGINT PRIMARY KEY, user_id BIGINT NOT NULL, amount DECIMAL(12,2))"
      " SHARD BY GENE (user_id)");
  db.execute("INSERT INTO orders (user_id, amount) VALUES (?, ?)", 10086, "59.90");

  auto recent = db.prepare("SELECT * FROM orders WHERE user_id = ? ORDER BY id DESC LIMIT 10");
  for (const auto& row : recent.query(10086)) {
    std::cout << row.get<std::int64_t>("id") << '\n';
  }

  db.transact([&](ostraca::Transaction& tx) {
    tx.execute("UPDATE orders SET amount = amount - 5 WHERE user_id = ?", 10086);
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
