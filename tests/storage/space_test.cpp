#include "storage/files.h"
#include "storage/model.h"
#include "storage/watched_system.h"
#include "support/catch.h"

namespace ostraca::test {
namespace {

constexpr std::int64_t kEntries = 4000;
constexpr std::size_t kValueBytes = 1000;
constexpr std::uintmax_t kDataBytes = kEntries * kValueBytes;

struct Filled {
  Filled() {
    database.commit(noise(kEntries, kValueBytes));
    database.store().checkpoint();
    REQUIRE(table_bytes() > kDataBytes);
  }

  std::uintmax_t table_bytes() const { return bytes_in(database.path(), ".ldb"); }

  void erase_all_but_one_in(std::int64_t kept) {
    database.transact([&](txn::Transaction& transaction) {
      for (std::int64_t number = 0; number < kEntries; ++number) {
        if (number / 2 % kept != kept - 1) {
          put(transaction, key_of(number), std::nullopt,
              {kHome.structure, static_cast<ShardId>(number % 2)});
        }
      }
    });
  }

  void drop_home() {
    database.transact([](txn::Transaction& transaction) { drop(transaction, kHome.structure); });
  }

  bool shrinks_by_itself_to(std::uintmax_t bytes) const {
    constexpr int kMostPolls = 3000;
    for (int poll = 0; poll < kMostPolls && table_bytes() > bytes; ++poll) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return table_bytes() <= bytes;
  }

  WatchedSystem system;
  ScratchDatabase database{kSmall, system};
};

TEST_CASE_METHOD(Filled, "deleting entries frees their space") {
  erase_all_but_one_in(20);
  database.store().checkpoint();
  CHECK(table_bytes() < kDataBytes / 10);
  CHECK(database.contents().size() == kEntries / 20);
}

TEST_CASE_METHOD(Filled, "dropping a structure frees its space") {
  drop_home();
  SECTION("by the time the database is closed") {
    database.close();
    CHECK(bytes_in(database.path()) < kDataBytes / 100);
  }
  SECTION("in the background") {
    CHECK(shrinks_by_itself_to(kDataBytes / 100));
  }
}

TEST_CASE_METHOD(Filled, "a snapshot keeps its pages on disk, and no longer than it lives") {
  std::optional<txn::Reader> reader = database.reader();
  drop_home();
  database.store().checkpoint();
  CHECK(table_bytes() > kDataBytes);
  CHECK((scan(*reader) == noise(kEntries, kValueBytes)));

  reader.reset();
  CHECK(shrinks_by_itself_to(kDataBytes / 100));
}

TEST_CASE_METHOD(Filled, "a large transaction that never commits gives its space back") {
  std::optional<txn::Transaction> transaction(database.coordinator());
  deal(*transaction, noise(2 * kEntries, kValueBytes), StructureId{2});
  REQUIRE(table_bytes() > 2 * kDataBytes);

  SECTION("after a rollback") {
    transaction.reset();
  }
  SECTION("after a crash, once its shards are written again") {
    system.refuse_changes();
    transaction.reset();
    database.close();
    system.watch(nullptr);
    database.open();
    database.commit(noise(2, 10), StructureId{3});
    database.store().checkpoint();
  }
  CHECK(shrinks_by_itself_to(kDataBytes * 5 / 4));
  database.reopen();
  CHECK((database.contents() == noise(kEntries, kValueBytes)));
}

TEST_CASE_METHOD(Filled, "a large transaction frees the pages that it replaces itself") {
  txn::Transaction transaction(database.coordinator());
  deal(transaction, noise(kEntries, kValueBytes, 1), kHome.structure);
  const txn::Transaction::Savepoint start = transaction.savepoint();
  constexpr std::uint64_t kRounds = 15;
  for (std::uint64_t round = 2; round <= kRounds; ++round) {
    deal(transaction, noise(kEntries, kValueBytes, round), kHome.structure);
  }
  CHECK(table_bytes() < 7 * kDataBytes);

  const bool is_undone = GENERATE(false, true);
  if (is_undone) {
    transaction.roll_back_to(start);
  }
  transaction.commit();
  database.store().checkpoint();
  CHECK((database.contents() == noise(kEntries, kValueBytes, is_undone ? 1 : kRounds)));
}

TEST_CASE_METHOD(Filled, "steady overwrites keep disk and memory bounded") {
  Dice dice;
  std::size_t most_memory = 0;
  for (int commit = 0; commit < 400; ++commit) {
    database.transact([&](txn::Transaction& transaction) {
      for (int i = 0; i < 50; ++i) {
        const auto number = static_cast<std::int64_t>(dice.below(kEntries));
        put(transaction, key_of(number), dice.bytes(kValueBytes),
            {kHome.structure, static_cast<ShardId>(number % 2)});
      }
    });
    most_memory = std::max(most_memory, database.store().budget().used());
  }
  CHECK(most_memory < kMinMemoryBytes * 5 / 4);
  CHECK(bytes_in(database.path(), "log-") < kMinMemoryBytes);
  database.close();
  CHECK(bytes_in(database.path()) < 2 * kDataBytes);
}

}  // namespace
}  // namespace ostraca::test
