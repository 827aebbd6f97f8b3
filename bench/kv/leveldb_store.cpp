// Plain LevelDB shards, the design that Ostraca replaces: each holds its rows and their index
// entries under one-byte prefixes. A commit syncs each shard that it touches, and is not atomic.

#include <fmt/format.h>
#include <leveldb/cache.h>
#include <leveldb/db.h>
#include <leveldb/filter_policy.h>
#include <leveldb/write_batch.h>

#include "kv/lsm.h"
#include "kv/store.h"

namespace ostraca::bench::kv {
namespace {

class LevelReader : public Reader {
 public:
  explicit LevelReader(leveldb::DB& db) : db_(db) {}

  void end() noexcept override { position_.reset(); }

  void get(Space space, std::span<const std::string_view> keys,
           std::span<std::string_view> values) override {
    values_.resize(std::max(values_.size(), keys.size()));
    for (std::size_t position = 0; position < keys.size(); ++position) {
      std::string& value = values_[position];
      if (!status_found(db_.Get({}, prefixed(space, keys[position], key_), &value))) {
        value.clear();
      }
      values[position] = value;
    }
  }

  const Entry* seek(Space space, std::string_view key) override {
    space_ = space;
    position_.reset(db_.NewIterator({}));
    position_->Seek(prefixed(space, key, key_));
    return entry_at(*position_, space_, entry_);
  }

  const Entry* next() override {
    position_->Next();
    return entry_at(*position_, space_, entry_);
  }

 private:
  leveldb::DB& db_;
  std::string key_;
  std::vector<std::string> values_;
  std::unique_ptr<leveldb::Iterator> position_;
  Space space_ = 0;
  Entry entry_;
};

/// LevelDB cannot ingest files, but it moves those of one ascending stream down without rewriting.
class LevelStream : public SortedWriter {
 public:
  LevelStream(leveldb::DB& db, Space space) : db_(db), space_(space) {}

  void add(const Entry& entry) override {
    batch_.Put(prefixed(space_, entry.key, key_), {entry.value.data(), entry.value.size()});
    if (batch_.ApproximateSize() >= 256 << 10) {
      finish();
    }
  }

  void finish() override {
    check_status(db_.Write({}, &batch_));
    batch_.Clear();
  }

 private:
  leveldb::DB& db_;
  Space space_;
  leveldb::WriteBatch batch_;
  std::string key_;
};

class LevelShard : public Store {
 public:
  LevelShard(const Setup& setup, int shard, std::shared_ptr<leveldb::Cache> cache)
      : cache_(std::move(cache)) {
    leveldb::Options options;
    options.create_if_missing = true;
    options.block_cache = cache_.get();
    options.filter_policy = filter_.get();
    // A shard has two buffers while it flushes.
    options.write_buffer_size = setup.memory / 4 / 2 / setup.shards;
    options.max_file_size = 32 << 20;
    leveldb::DB* db = nullptr;
    check_status(leveldb::DB::Open(options, setup.folder / std::to_string(shard), &db));
    db_.reset(db);
  }

  std::unique_ptr<Reader> reader() override { return std::make_unique<LevelReader>(*db_); }

  void write(std::span<const Change> changes) override {
    auto batch = batch_of<leveldb::WriteBatch>(changes);
    leveldb::WriteOptions options;
    options.sync = true;
    check_status(db_->Write(options, &batch));
  }

  std::unique_ptr<SortedWriter> sorted_writer(Space space) override {
    return std::make_unique<LevelStream>(*db_, space);
  }

  void compact() { db_->CompactRange(nullptr, nullptr); }

 private:
  std::shared_ptr<leveldb::Cache> cache_;
  std::unique_ptr<const leveldb::FilterPolicy> filter_{leveldb::NewBloomFilterPolicy(10)};
  std::unique_ptr<leveldb::DB> db_;
};

std::shared_ptr<leveldb::Cache> make_cache(const Setup& setup) {
  return std::shared_ptr<leveldb::Cache>(leveldb::NewLRUCache(setup.memory / 4 * 3));
}

Stores open_leveldb(const Setup& setup, const std::vector<SpaceInfo>& /*spaces*/) {
  const std::shared_ptr<leveldb::Cache> cache = make_cache(setup);
  Stores stores;
  for (int shard = 0; shard < setup.shards; ++shard) {
    stores.push_back(std::make_unique<LevelShard>(setup, shard, cache));
  }
  return stores;
}

void compact_all(const Setup& setup) {
  for (int shard = 0; shard < setup.shards; ++shard) {
    LevelShard(setup, shard, make_cache(setup)).compact();
  }
}

}  // namespace
}  // namespace ostraca::bench::kv

ostraca::bench::EngineKind ostraca::bench::leveldb_engine() {
  return kv::make_engine(
      {.name = "leveldb",
       .title = "LevelDB shards",
       .version = fmt::format("{}.{}", leveldb::kMajorVersion, leveldb::kMinorVersion),
       .settle = kv::compact_all,
       .sharded = true},
      kv::open_leveldb);
}
