#include <random>

#include "storage/scratch_database.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

using txn::Transaction;

constexpr PartitionId kTotals{StructureId{5}, ShardId{0}};
constexpr std::int64_t kLargestTotal = 1'000'000;

/// Adds each delta to the number under its key.
class Adder final : public txn::Resolver, public std::enable_shared_from_this<Adder> {
 public:
  std::shared_ptr<const Resolver> share() const override { return shared_from_this(); }

  void resolve(std::span<const txn::Change* const> deltas, txn::Writer& writer) const override {
    for (const txn::Change* delta : deltas) {
      const auto before = get(writer.source(kTotals.structure), kTotals.shard, delta->key());
      const std::int64_t total =
          std::stoll(before.value_or("0")) + load<std::int64_t>(delta->value().data());
      if (total > kLargestTotal) {
        throw Error(ErrorCode::Overflow, "the total is too large");
      }
      writer.put_or_erase(kTotals, before.has_value(), delta->key(),
                          total == 0 ? "" : std::to_string(total));
    }
  }
};

void add(Transaction& transaction, std::string_view key, std::int64_t amount) {
  static const auto adder = std::make_shared<Adder>();
  transaction.writer().defer(kTotals.structure, *adder, key, bytes_of(amount));
}

Entries totals_in(Transaction& transaction) {
  return scan(transaction.read({&kTotals.structure, 1}, true, transaction.work()),
              kTotals.structure);
}

TEST_CASE("deltas to one total commute, and never conflict") {
  ScratchDatabase database;
  Transaction one(database.coordinator());
  Transaction other(database.coordinator());
  add(one, "sum", 5);
  add(one, "gone", 1);
  add(other, "sum", 7);
  add(other, "gone", -1);
  other.settle();

  one.commit();
  other.commit();
  CHECK(database.contents(kTotals.structure) == Entries{{"sum", "12"}});
  CHECK(database.reader().source(kTotals.structure).slice(kTotals.shard).count() == 1);
}

TEST_CASE("a transaction that reads a total sees its own deltas, and conflicts with others'") {
  ScratchDatabase database;
  Transaction transaction(database.coordinator());
  add(transaction, "sum", 5);
  CHECK(totals_in(transaction) == Entries{{"sum", "5"}});
  add(transaction, "sum", 1);
  CHECK(totals_in(transaction) == Entries{{"sum", "6"}});

  database.transact([](Transaction& other) { add(other, "sum", 1); });
  check_error(ErrorCode::Conflict, "changed what", [&] { transaction.commit(); });
}

TEST_CASE("each delta counts once through savepoints, failed settling and spills") {
  ScratchDatabase database;
  Transaction transaction(database.coordinator());
  add(transaction, "sum", 1);
  const Transaction::Savepoint before_overflow = transaction.savepoint();
  add(transaction, "sum", kLargestTotal);
  check_error(ErrorCode::Overflow, "too large", [&] { transaction.settle(); });
  transaction.roll_back_to(before_overflow);
  CHECK(totals_in(transaction) == Entries{{"sum", "1"}});

  database.commit({{"unrelated", "1"}});
  add(transaction, "sum", 10);
  const Transaction::Savepoint before_spill = transaction.savepoint();
  add(transaction, "sum", 100);
  transaction.write_sorted({});
  add(transaction, "sum", 1000);
  CHECK(totals_in(transaction) == Entries{{"sum", "1111"}});
  transaction.roll_back_to(before_spill);

  transaction.commit();
  CHECK(database.contents(kTotals.structure) == Entries{{"sum", "11"}});
}

TEST_CASE("a total that overflows only in commit order fails that commit alone") {
  ScratchDatabase database;
  Transaction late(database.coordinator());
  put(late, "row", "1");
  add(late, "sum", 1);
  database.transact([](Transaction& early) { add(early, "sum", kLargestTotal); });

  check_error(ErrorCode::Overflow, "too large", [&] { late.commit(); });
  database.commit({{"next", "1"}});
  CHECK(database.contents() == Entries{{"next", "1"}});
}

class Bank {
 public:
  static constexpr std::int64_t kAccounts = 6;

  explicit Bank(ScratchDatabase& database) : database_(database) {}

  /// The receipt's size makes for checkpoints, or for a commit that goes past the log.
  void transfer(std::int64_t from, std::int64_t to, std::size_t receipt_bytes) {
    database_.transact([&](Transaction& transaction) {
      deposit(transaction, from, -1);
      std::this_thread::yield();
      deposit(transaction, to, 1);
      add(transaction, "transfers", 1);
      put(transaction, key_of(from), std::string(receipt_bytes, 'r'), {StructureId{2}, ShardId{1}});
    });
  }

  std::int64_t balance_of_all() {
    storage::Work work;
    std::int64_t sum = 0;
    for (const auto& [account, balance] :
         scan({database_.store().snapshot(), database_.store().pages(), work})) {
      sum += std::stoll(balance);
    }
    return sum;
  }

 private:
  static void deposit(Transaction& transaction, std::int64_t account, int amount) {
    const PartitionId partition{kHome.structure, static_cast<ShardId>(account % 2)};
    const std::int64_t balance =
        std::stoll(get(transaction, key_of(account), partition).value_or("0"));
    put(transaction, key_of(account), std::to_string(balance + amount), partition);
  }

  ScratchDatabase& database_;
};

TEST_CASE("under contention every transaction finishes once, and every snapshot is consistent") {
  constexpr std::size_t kWriters = 6;
  constexpr std::size_t kReaders = 2;
  constexpr std::size_t kTransfers = 200;
  ScratchDatabase database;
  Bank bank(database);
  std::atomic<std::size_t> writing = kWriters;
  std::atomic<std::size_t> unbalanced = 0;

  storage::parallel_for(kWriters + kReaders, kWriters + kReaders, [&](std::size_t thread) {
    if (thread >= kWriters) {
      for (; writing > 0; std::this_thread::sleep_for(std::chrono::microseconds(50))) {
        unbalanced += bank.balance_of_all() != 0 ? 1 : 0;
      }
      return;
    }
    const std::shared_ptr<void> on_exit(nullptr, [&](void*) { --writing; });
    std::mt19937 random(thread);
    const auto account = [&] { return static_cast<std::int64_t>(random() % Bank::kAccounts); };
    for (std::size_t i = 1; i <= kTransfers; ++i) {
      bank.transfer(account(), account(), i % 90 == 0 ? 1'500'000 : 30'000);
    }
  });

  CHECK(unbalanced == 0);
  database.reopen();
  CHECK(bank.balance_of_all() == 0);
  CHECK(database.contents(kTotals.structure).at("transfers") ==
        std::to_string(kWriters * kTransfers));
}

/// Each commit moves one of a fixed number of entries to a new key.
TEST_CASE("counts and scans stay exact beside writers, checkpoints and a close") {
  constexpr std::int64_t kEntries = 2000;
  constexpr std::size_t kMoves = 3000;
  constexpr std::size_t kWriters = 2;
  const std::string value(1000, 'v');
  ScratchDatabase database({.shards = 1, .memory = kMinMemoryBytes});
  storage::Store& store = database.store();
  database.transact([&](Transaction& transaction) {
    for (std::int64_t number = 0; number < kEntries; ++number) {
      put(transaction, key_of(number) + "a", value);
    }
  });
  std::atomic<std::size_t> moves = 0;
  std::atomic<std::size_t> wrong = 0;

  const auto write = [&](std::mt19937& random) {
    const std::string key = key_of(static_cast<std::int64_t>(random() % kEntries));
    database.transact([&](Transaction& transaction) {
      const bool at_a = get(transaction, key + "a").has_value();
      put(transaction, key + (at_a ? "a" : "b"), std::nullopt);
      put(transaction, key + (at_a ? "b" : "a"), value);
    });
    if (++moves == kMoves) {
      store.close();
    }
  };
  const auto read = [&](std::mt19937& random) {
    storage::Work work;
    const txn::Reader reader(store.snapshot(), store.pages(), work);
    const txn::Slice all = reader.source(kHome.structure).slice(kHome.shard);
    std::int64_t number = static_cast<std::int64_t>(random() % kEntries);
    storage::MergeCursor cursor;
    for (cursor.open({&all, 1}, false, number); cursor.valid(); cursor.advance()) {
      wrong += cursor.entry().key.starts_with(key_of(number++)) ? 0 : 1;
    }
    wrong += number == kEntries && all.count() == kEntries ? 0 : 1;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  };
  storage::parallel_for(2 * kWriters, 2 * kWriters, [&](std::size_t thread) {
    try {
      for (std::mt19937 random(thread); true;) {
        thread < kWriters ? write(random) : read(random);
      }
    } catch (const Error& error) {
      wrong += error.message() == "the database is closed" ? 0 : 1;
    }
  });

  CHECK(wrong == 0);
  database.reopen();
  CHECK(database.contents().size() == kEntries);
  CHECK(database.store().snapshot()->commit == CommitNumber{1 + moves});
}

TEST_CASE("a transaction that loses every race it can lose still finishes") {
  ScratchDatabase database;
  constexpr int kAttemptsWithoutGate = 3;
  int attempts = 0;
  database.transact([&](Transaction& transaction) {
    put(transaction, "a", "patient");
    if (++attempts <= kAttemptsWithoutGate) {
      database.commit({{"a", "quick"}});
    } else {
      check_error(ErrorCode::Misuse, "keeps all other writers waiting", [&] {
        database.commit({{"a", "quick"}});
      });
    }
  });
  CHECK(database.contents() == Entries{{"a", "patient"}});
}

}  // namespace
}  // namespace ostraca::test
