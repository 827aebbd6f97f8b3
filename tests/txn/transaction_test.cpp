#include "txn/transaction.h"

#include <future>

#include "storage/scratch_database.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

using txn::Transaction;

std::uint64_t count_between(Transaction& transaction, std::string_view low, std::string_view high) {
  return transaction.writer().source(kHome.structure).slice(kHome.shard, low, high).count();
}

txn::Reader read_home(Transaction& transaction) {
  return transaction.read({&kHome.structure, 1}, false, transaction.work());
}

/// More than a transaction keeps in memory at the smallest budget.
void write_until_spilled(Transaction& transaction, char letter = 'x') {
  for (std::int64_t number = 0; number < 20; ++number) {
    put(transaction, key_of(number), std::string(100'000, letter), {StructureId{2}, ShardId{1}});
  }
}

void check_conflict(Transaction& transaction, std::string_view cause = "changed what") {
  check_error(ErrorCode::Conflict, cause, [&] { transaction.commit(); });
}

TEST_CASE("a transaction sees its own writes, and nobody else does until it commits") {
  ScratchDatabase database;
  Transaction transaction(database.coordinator());
  put(transaction, "a", "1");
  const txn::Reader midway = read_home(transaction);
  put(transaction, "b", "2");

  CHECK(scan(midway) == Entries{{"a", "1"}});
  CHECK(scan(read_home(transaction)) == Entries{{"a", "1"}, {"b", "2"}});
  CHECK(database.contents().empty());
  transaction.commit();
  CHECK(database.contents() == Entries{{"a", "1"}, {"b", "2"}});
}

TEST_CASE("a transaction keeps its snapshot, and commits if it only read") {
  ScratchDatabase database;
  database.commit({{"a", "old"}});
  Transaction reader(database.coordinator());
  database.commit({{"a", "new"}});
  database.store().checkpoint();

  CHECK(get(reader, "a") == "old");
  CHECK_NOTHROW(reader.commit());
}

TEST_CASE("of two transactions that write one key, the second to commit fails") {
  ScratchDatabase database;
  if (GENERATE(false, true)) {
    database.commit({{"a", "0"}});
  }
  Transaction second(database.coordinator());
  put(second, "a", "second");
  put(second, "b", "second");
  database.commit({{"a", "first"}});

  check_conflict(second);
  CHECK(database.contents() == Entries{{"a", "first"}});
}

TEST_CASE("transactions on other keys or structures do not conflict, even across a checkpoint") {
  ScratchDatabase database;
  Transaction transaction(database.coordinator());
  put(transaction, "a", "1");
  database.commit({{"b", "2"}});
  database.store().checkpoint();
  database.commit({{"a", "3"}}, StructureId{2});

  transaction.commit();
  CHECK(database.contents() == Entries{{"a", "1"}, {"b", "2"}});
}

TEST_CASE("write skew is a conflict") {
  ScratchDatabase database;
  Transaction one(database.coordinator());
  Transaction other(database.coordinator());
  CHECK_FALSE(get(one, "bob is away"));
  CHECK_FALSE(get(other, "ann is away"));
  put(one, "ann is away", "yes");
  put(other, "bob is away", "yes");

  one.commit();
  check_conflict(other);
}

TEST_CASE("a phantom is a conflict exactly when it falls in a range that was read") {
  const auto [phantom, conflicts] = GENERATE(table<std::string, bool>(
      {{"a", false}, {"b", true}, {"e", true}, {"h", false}, {"m", true}, {"n", false}}));
  CAPTURE(phantom);
  ScratchDatabase database;
  Transaction transaction(database.coordinator());
  CHECK(count_between(transaction, "m", "n") == 0);
  CHECK(count_between(transaction, "b", "h") == 0);
  CHECK(count_between(transaction, "c", "d") == 0);
  put(transaction, "z", "none found");
  database.commit({{phantom, "!"}});

  if (conflicts) {
    check_conflict(transaction);
  } else {
    CHECK_NOTHROW(transaction.commit());
  }
}

TEST_CASE("batched lookups count as reads, and estimates do not") {
  ScratchDatabase database;
  Transaction looks(database.coordinator());
  std::array<txn::Lookup, 1> lookups{{{kHome.shard, "a"}}};
  read_home(looks).source(kHome.structure).get_all(lookups);
  put(looks, "y", "1");
  Transaction estimates(database.coordinator());
  CHECK(read_home(estimates).source(kHome.structure).estimate(kHome.shard) == 0);
  put(estimates, "z", "1");
  database.commit({{"a", "1"}});

  check_conflict(looks);
  CHECK_NOTHROW(estimates.commit());
}

TEST_CASE("a commit that cannot be checked is a conflict") {
  ScratchDatabase database;
  Transaction transaction(database.coordinator());
  put(transaction, "a", "1");

  SECTION("after a change of schema") {
    database.transact([](Transaction& other) { drop(other, StructureId{9}); });
    check_conflict(transaction, "schema changed");
  }
  SECTION("after a commit that went past the log") {
    database.transact([](Transaction& other) { write_until_spilled(other); });
    database.commit({{"b", "2"}});
    check_conflict(transaction, "too much was committed");
  }
  SECTION("after more commits than the history holds") {
    for (int i = 0; i < 10; ++i) {
      database.commit({{"b", std::string(100'000, 'x')}});
    }
    check_conflict(transaction, "too much was committed");
  }
  SECTION("after more reads than the read set holds") {
    for (std::int64_t number = 0; number < 40'000; ++number) {
      count_between(transaction, key_of(number), key_of(number + 1));
    }
    database.commit({{key_of(7), "2"}});
    check_conflict(transaction);
  }
}

TEST_CASE("a transaction that spills is checked at that moment, and frees the gate if it fails") {
  ScratchDatabase database;
  Transaction transaction(database.coordinator());
  put(transaction, "a", "1");
  database.commit({{"a", "2"}});

  check_error(ErrorCode::Conflict, "changed what", [&] { write_until_spilled(transaction); });
  CHECK_NOTHROW(database.commit({{"b", "3"}}));
}

TEST_CASE("a reader that is open when the gate is taken still has its later reads checked") {
  const bool spills = GENERATE(false, true);
  ScratchDatabase database;
  database.commit({{"stock", "10"}});
  Transaction transaction(database.coordinator());
  const txn::Reader reader = read_home(transaction);
  database.commit({{"stock", "9"}});
  transaction.take_gate();
  if (spills) {
    write_until_spilled(transaction);
  }
  put(transaction, "copy", get(transaction, "stock"));

  SECTION("and passes if they are current") {
    CHECK_FALSE(get(reader.source(kHome.structure), kHome.shard, "other"));
    transaction.commit();
    CHECK(database.contents().at("copy") == "9");
  }
  SECTION("and fails if they are stale") {
    CHECK(get(reader.source(kHome.structure), kHome.shard, "stock") == "10");
    check_conflict(transaction);
  }
}

TEST_CASE("a savepoint undoes writes, spills and changes of schema") {
  ScratchDatabase database;
  Transaction transaction(database.coordinator());
  put(transaction, "kept", "1");
  if (GENERATE(false, true)) {
    write_until_spilled(transaction, 'k');
  }
  const StructureId spilled{2};
  const Entries before = scan(transaction.read({&spilled, 1}, false, transaction.work()), spilled);
  const Transaction::Savepoint savepoint = transaction.savepoint();
  put(transaction, "kept", std::nullopt);
  drop(transaction, kHome.structure);
  write_until_spilled(transaction, 'u');

  transaction.roll_back_to(savepoint);
  put(transaction, "later", "2");
  transaction.commit();
  database.store().checkpoint();
  CHECK(database.contents() == Entries{{"kept", "1"}, {"later", "2"}});
  CHECK((database.contents(spilled) == before));
}

TEST_CASE("the gate keeps other writers waiting, but not readers") {
  ScratchDatabase database;
  std::future<void> writer;
  std::promise<void> writer_has_read;
  Transaction holder(database.coordinator(), true);
  put(holder, "a", "holder");
  writer = std::async(std::launch::async, [&] {
    bool first_attempt = true;
    database.transact([&](Transaction& transaction) {
      put(transaction, "a", get(transaction, "a").value_or("") + ", then writer");
      if (std::exchange(first_attempt, false)) {
        writer_has_read.set_value();
      }
    });
  });
  writer_has_read.get_future().wait();

  CHECK(database.contents().empty());
  holder.commit();
  writer.get();
  CHECK(database.contents() == Entries{{"a", "holder, then writer"}});
}

TEST_CASE("a second writer on the thread that holds the gate is an error, not a deadlock") {
  ScratchDatabase database;
  {
    const Transaction holder(database.coordinator(), true);
    check_error(ErrorCode::Misuse, "another transaction", [&] { database.commit({{"a", "1"}}); });
    check_error(ErrorCode::Misuse, "another transaction",
                [&] { const Transaction second(database.coordinator(), true); });
  }
  CHECK_NOTHROW(database.commit({{"a", "1"}}));
}

TEST_CASE("run_transaction passes on an error that is no conflict, and keeps no write") {
  ScratchDatabase database;
  int attempts = 0;
  check_error(ErrorCode::Constraint, "refused", [&] {
    database.transact([&](Transaction& transaction) {
      ++attempts;
      write_until_spilled(transaction);
      throw Error(ErrorCode::Constraint, "refused");
    });
  });
  CHECK(attempts == 1);
  database.reopen();
  CHECK(database.contents(StructureId{2}).empty());
}

}  // namespace
}  // namespace ostraca::test
