#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "storage/merge_cursor.h"
#include "support/temp_folder.h"
#include "txn/transaction.h"
#include "types/archive.h"

// A store and a coordinator with no tables above them.

namespace ostraca::test {

using Entries = std::map<std::string, std::string>;

inline constexpr Options kSmall{.shards = 2, .memory = kMinMemoryBytes};
inline constexpr PartitionId kHome{StructureId{1}, ShardId{0}};

/// A catalog that knows only which structures are dropped.
struct DropList final : storage::Metadata {
  std::vector<StructureId> dropped;

  std::string encode() const override { return Archive::encode(dropped); }
  bool is_allotted(StructureId /*id*/) const override { return true; }
  bool is_dropped(StructureId id) const override { return std::ranges::count(dropped, id) > 0; }

  static std::shared_ptr<const Metadata> decode(std::string_view bytes, std::size_t /*shards*/) {
    auto catalog = std::make_shared<DropList>();
    if (!bytes.empty()) {
      Archive::decode(bytes, catalog->dropped);
    }
    return catalog;
  }
};

inline std::string key_of(std::int64_t number) {
  std::string key;
  append_key(key, number);
  return key;
}

inline std::optional<std::string> get(const txn::Source& source, ShardId shard,
                                      std::string_view key) {
  txn::Found found;
  return source.get(shard, key, found) ? std::optional(std::string(found.value)) : std::nullopt;
}

inline std::optional<std::string> get(txn::Transaction& transaction, std::string_view key,
                                      PartitionId partition = kHome) {
  return get(transaction.writer().source(partition.structure), partition.shard, key);
}

/// Inserts or replaces; no value erases.
inline void put(txn::Transaction& transaction, std::string_view key,
                std::optional<std::string_view> value, PartitionId partition = kHome) {
  using enum storage::ChangeKind;
  const bool exists = get(transaction, key, partition).has_value();
  if (value || exists) {
    const auto kind = !value ? Erase : exists ? Replace : Insert;
    transaction.writer().write(partition, kind, key, value.value_or(""));
  }
  transaction.spill_if_full();
}

/// Puts the entries on the shards in turn.
inline void deal(txn::Transaction& transaction, const Entries& entries, StructureId id) {
  std::size_t turn = 0;
  for (const auto& [key, value] : entries) {
    const auto shard = static_cast<ShardId>(turn++ % transaction.store().shard_count());
    put(transaction, key, value, {id, shard});
  }
}

inline void drop(txn::Transaction& transaction, StructureId id) {
  auto catalog = std::make_shared<DropList>(static_cast<const DropList&>(*transaction.metadata()));
  catalog->dropped.push_back(id);
  transaction.set_metadata(catalog);
}

/// A structure's entries on all shards.
inline Entries scan(const txn::Reader& reader, StructureId id = kHome.structure) {
  Entries entries;
  for (std::size_t shard = 0; shard < reader.shard_count(); ++shard) {
    storage::SliceCursor cursor(reader.source(id).slice(static_cast<ShardId>(shard)), false);
    for (cursor.rewind(); cursor.valid(); cursor.advance()) {
      entries.emplace_hint(entries.end(), cursor.entry().key, cursor.entry().value);
    }
  }
  return entries;
}

class ScratchDatabase {
 public:
  explicit ScratchDatabase(const Options& options = kSmall,
                           storage::System& system = storage::System::native())
      : options_(options), system_(system) {
    open();
  }

  void open() {
    store_.emplace(path().string(), options_, DropList::decode, system_);
    coordinator_.emplace(*store_);
  }
  void close() {
    coordinator_.reset();
    store_.reset();
  }
  void reopen() {
    close();
    open();
  }

  std::filesystem::path path() const { return folder_.path() / "db"; }
  Options& options() { return options_; }
  storage::Store& store() { return *store_; }
  txn::Coordinator& coordinator() { return *coordinator_; }

  txn::Reader reader() { return {store_->snapshot(), store_->pages(), work_}; }
  Entries contents(StructureId id = kHome.structure) { return scan(reader(), id); }

  void transact(const std::function<void(txn::Transaction&)>& body) {
    txn::run_transaction(*coordinator_, body);
  }

  void commit(const Entries& entries, StructureId id = kHome.structure) {
    transact([&](txn::Transaction& transaction) { deal(transaction, entries, id); });
  }

 private:
  TempFolder folder_;
  Options options_;
  storage::System& system_;
  storage::Work work_;
  std::optional<storage::Store> store_;
  std::optional<txn::Coordinator> coordinator_;
};

}  // namespace ostraca::test
