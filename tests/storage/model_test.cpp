#include "storage/model.h"

#include <cstdlib>
#include <deque>

#include "storage/watched_system.h"
#include "support/catch.h"

namespace ostraca::test {
namespace {

struct Shape {
  int shards = 3;
  std::size_t memory = kMinMemoryBytes;
  std::size_t key_space = 0;
  std::size_t largest_batch = 0;
  std::size_t shared_prefix_bytes = 0;
  std::size_t longest_key_tail = 0;
  std::size_t usual_value_bytes = 40;
  std::size_t rare_value_bytes = 600;
};

/// Changes in key order; no value erases.
using Batch = std::map<std::string, std::optional<std::string>>;

class BatchStream final : public storage::ChangeStream {
 public:
  explicit BatchStream(std::span<const Item> items) : items_(items) {}

  bool next(Item& item) override {
    if (items_.empty()) {
      return false;
    }
    item = items_.front();
    items_ = items_.subspan(1);
    return true;
  }

 private:
  std::span<const Item> items_;
};

/// Does the same random things to a database and to maps.
class Workload {
 public:
  Workload(const Shape& shape, std::uint64_t seed)
      : shape_(shape),
        dice_{std::mt19937_64(seed)},
        database_({.shards = shape.shards, .memory = shape.memory}, system_) {}

  void run(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      CAPTURE(round);
      run_transaction();
      disturb();
      const std::size_t structure = dice_.below(model_.size());
      check_reads(database_.reader(), id_of(structure), model_[structure], dice_);
      hold_or_check_snapshot(database_.reader(), structure, model_[structure]);
    }
    held_.clear();
    database_.reopen();
    for (std::size_t structure = 0; structure < model_.size(); ++structure) {
      REQUIRE((database_.contents(id_of(structure)) == model_[structure]));
    }
  }

 private:
  struct Held {
    txn::Reader reader;
    std::size_t structure;
    Entries expected;
  };

  static StructureId id_of(std::size_t structure) { return static_cast<StructureId>(structure); }

  std::string key_for(std::size_t number) const {
    std::string key(1, static_cast<char>('a' + number % kKeyGroups));
    key.append(shape_.shared_prefix_bytes, '/').append(key_of(static_cast<std::int64_t>(number)));
    return key.append(number * 7919 % (shape_.longest_key_tail + 1), '\0');
  }

  std::string some_value() {
    return dice_.bytes(
        dice_.below(dice_.one_in(50) ? shape_.rare_value_bytes : shape_.usual_value_bytes));
  }

  Batch some_batch(const Entries& entries) {
    Batch batch;
    const std::size_t size = 1 + dice_.below(dice_.one_in(2) ? shape_.largest_batch : 30);
    const std::size_t first = dice_.below(shape_.key_space);
    if (dice_.one_in(7)) {  // A mass delete, which may leave stragglers.
      const std::size_t kept_one_in = dice_.one_in(2) ? 100 : SIZE_MAX;
      auto entry = dice_.one_in(3) ? entries.begin() : entries.lower_bound(key_for(first));
      for (std::size_t left = dice_.below(2 * entries.size() + 1);
           left > 0 && entry != entries.end(); --left, ++entry) {
        if (!dice_.one_in(kept_one_in)) {
          batch[entry->first] = std::nullopt;
        }
      }
      return batch;
    }
    const bool scattered = dice_.one_in(2);
    for (std::size_t i = 0; i < size; ++i) {
      const std::string key = key_for(scattered ? dice_.below(shape_.key_space) : first + i);
      const bool erases = entries.contains(key) && dice_.one_in(3);
      batch[key] = erases ? std::nullopt : std::optional(some_value());
    }
    return batch;
  }

  void write_sorted(txn::Transaction& transaction, StructureId id, const Batch& batch,
                    const Entries& before) const {
    std::map<ShardId, std::vector<storage::ChangeStream::Item>> items;
    for (const auto& [key, value] : batch) {
      const int weight = (value ? 1 : 0) - static_cast<int>(before.count(key));
      items[shard_of(key, shape_.shards)].push_back(
          {key, value ? *value : std::string_view(), weight, !value});
    }
    storage::ChangeSet changes;
    for (const auto& [shard, ignored] : items) {
      changes.partitions.push_back({id, shard});
    }
    changes.open = [&](PartitionId partition) {
      return std::make_unique<BatchStream>(items.at(partition.shard));
    };
    transaction.write_sorted(changes);
  }

  void write(txn::Transaction& transaction, StructureId id, Entries& entries) {
    const Batch batch = some_batch(entries);
    const bool sorted = dice_.one_in(10);
    if (sorted) {
      write_sorted(transaction, id, batch, entries);
    }
    for (const auto& [key, value] : batch) {
      if (!sorted) {
        put(transaction, key, value, {id, shard_of(key, shape_.shards)});
      }
      if (value) {
        entries[key] = *value;
      } else {
        entries.erase(key);
      }
    }
  }

  void run_transaction() {
    txn::Transaction transaction(database_.coordinator());
    const std::size_t structure = dice_.below(model_.size());
    const StructureId id = id_of(structure);
    Entries entries = model_[structure];
    for (std::size_t statements = 1 + dice_.below(3); statements > 0; --statements) {
      std::optional<std::pair<txn::Transaction::Savepoint, Entries>> undo;
      if (dice_.one_in(5)) {
        undo.emplace(transaction.savepoint(), entries);
      }
      write(transaction, id, entries);
      if (dice_.one_in(4)) {
        const txn::Reader reader = transaction.read({&id, 1}, false, work_);
        check_reads(reader, id, entries, dice_);
        hold_or_check_snapshot(reader, structure, entries);
      }
      if (undo) {
        transaction.roll_back_to(undo->first);
        entries = std::move(undo->second);
      }
    }
    if (!dice_.one_in(8)) {
      transaction.commit();
      model_[structure] = std::move(entries);
    }
  }

  void hold_or_check_snapshot(const txn::Reader& reader, std::size_t structure,
                              const Entries& expected) {
    if (dice_.one_in(5)) {
      held_.push_back({reader, structure, expected});
    } else if (!held_.empty() && dice_.one_in(4)) {
      std::swap(held_[dice_.below(held_.size())], held_.back());
      const Held& held = held_.back();
      INFO("an old snapshot");
      check_reads(held.reader, id_of(held.structure), held.expected, dice_);
      held_.pop_back();
    }
  }

  void disturb() {
    if (dice_.one_in(3)) {
      database_.store().checkpoint();
    } else if (dice_.one_in(10)) {
      held_.clear();
      if (!dice_.one_in(3)) {
        system_.refuse_changes();
      }
      database_.close();
      system_.watch(nullptr);
      if (dice_.one_in(2)) {
        system_.cut_power();
      }
      database_.open();
    }
  }

  const Shape shape_;
  Dice dice_;
  WatchedSystem system_;
  ScratchDatabase database_;
  std::array<Entries, 2> model_;
  storage::Work work_;
  std::deque<Held> held_;
};

/// OSTRACA_MODEL_SEEDS asks for a longer search.
void check_against_maps(const Shape& shape, int rounds) {
  const char* seeds = std::getenv("OSTRACA_MODEL_SEEDS");
  for (std::uint64_t seed = seeds != nullptr ? std::stoull(seeds) : 1; seed > 0; --seed) {
    CAPTURE(seed);
    Workload(shape, seed).run(rounds);
  }
}

TEST_CASE("a store agrees with a map on few keys that change often") {
  check_against_maps({.shards = 2, .key_space = 600, .largest_batch = 200}, 400);
}

TEST_CASE("a store agrees with a map on many short keys") {
  check_against_maps({.shards = 1, .key_space = 30'000, .largest_batch = 8000}, 60);
}

TEST_CASE("a store agrees with a map on many shards and an ample budget") {
  check_against_maps(
      {.shards = 16, .memory = 256 << 20, .key_space = 10'000, .largest_batch = 3000}, 60);
}

TEST_CASE("a store agrees with a map on keys with a long shared prefix") {
  check_against_maps({.key_space = 6000, .largest_batch = 1500, .shared_prefix_bytes = 700}, 80);
}

TEST_CASE("a store agrees with a map on keys up to the longest allowed") {
  check_against_maps(
      {.shards = 1, .key_space = 800, .largest_batch = 200, .longest_key_tail = kMaxKeyBytes - 4},
      80);
}

TEST_CASE("a store agrees with a map on values from empty to far larger than a page") {
  check_against_maps({.key_space = 2000,
                      .largest_batch = 500,
                      .usual_value_bytes = 200,
                      .rare_value_bytes = 400'000},
                     80);
}

}  // namespace
}  // namespace ostraca::test
