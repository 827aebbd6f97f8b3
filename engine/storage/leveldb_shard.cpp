#include <leveldb/cache.h>
#include <leveldb/db.h>
#include <leveldb/write_batch.h>

#include <algorithm>

#include "storage/leveldb_env.h"
#include "storage/shard.h"
#include "types/bytes.h"
#include "types/fail.h"

namespace ostraca::storage {
namespace {

// The caller checks each page too, but LevelDB may abort while it parses a damaged block.
leveldb::ReadOptions verified() {
  leveldb::ReadOptions options;
  options.verify_checksums = true;
  options.fill_cache = false;
  return options;
}

class PageKey {
 public:
  explicit PageKey(PageNumber number) : big_endian_(__builtin_bswap64(number)) {}
  leveldb::Slice slice() const { return {bytes_of(big_endian_).data(), sizeof big_endian_}; }

 private:
  std::uint64_t big_endian_;
};

// Without a logger of its own, LevelDB renames and writes files for its messages.
class SilentLogger final : public leveldb::Logger {
 public:
  void Logv(const char* /*format*/, std::va_list /*arguments*/) override {}
};

/// Keys only ascend, which is the one pattern that LevelDB writes once and never compacts. Nothing
/// here takes a LevelDB snapshot: in 1.23 one can bring a deleted key back.
class LevelDbShard final : public Shard {
 public:
  LevelDbShard(ShardResources& resources, std::string folder, ShardAccess access)
      : folder_(std::move(folder)),
        env_(resources, folder_, access == ShardAccess::Read),
        no_cache_(leveldb::NewLRUCache(0)),
        memtable_charge_(resources.budget) {
    constexpr std::size_t kMiB = 1 << 20;
    table_bytes_ = std::clamp(resources.budget.limit() / 32 / core_count(), kMiB / 4, 8 * kMiB);
    const bool create = access == ShardAccess::Create;
    if (create) {
      resources.system.create_folder(folder_);
    }
    leveldb::Options options;
    options.env = &env_;
    options.info_log = &logger_;
    options.create_if_missing = create;
    options.paranoid_checks = true;
    options.write_buffer_size = table_bytes_;
    options.max_file_size = 8 * kMiB;
    options.block_size = 1024;  // So that a block holds one page.
    options.block_cache = no_cache_.get();
    options.compression = leveldb::kNoCompression;  // Pages arrive compressed.
    leveldb::DB* db = nullptr;
    check(leveldb::DB::Open(options, folder_, &db));
    db_.reset(db);
  }

  bool get(PageNumber number, std::string& bytes) override {
    const leveldb::Status status = db_->Get(verified(), PageKey(number).slice(), &bytes);
    if (!status.IsNotFound()) {
      check(status);
    }
    return status.ok();
  }

  PageNumber last_page() override {
    const std::unique_ptr<leveldb::Iterator> pages(db_->NewIterator(verified()));
    pages->SeekToLast();
    check(pages->status());  // An iterator steps over a damaged block and stays valid.
    return pages->Valid() ? head_of({pages->key().data(), pages->key().size()}) : 0;
  }

  void put(PageNumber number, std::string_view bytes) override {
    constexpr std::size_t kBatchBytes = 64 << 10;
    batch_.Put(PageKey(number).slice(), {bytes.data(), bytes.size()});
    if (batch_.ApproximateSize() >= kBatchBytes) {
      memtable_charge_.set(2 * table_bytes_);
      write_batch();
    }
  }

  // Compacting an empty range flushes the memtable. It would be skipped behind another writer, but
  // there is none, and it returns no status, so an empty write asks for one.
  void flush() override {
    write_batch();
    const leveldb::Slice nothing;
    db_->CompactRange(&nothing, &nothing);
    write_batch();
    check(env_.write_failure());
    batch_ = leveldb::WriteBatch();
    memtable_charge_.set(0);
  }

  void erase(std::span<const PageNumber> numbers) override {
    for (const PageNumber number : numbers) {
      batch_.Delete(PageKey(number).slice());
    }
    flush();
    const PageKey first(numbers.front());
    const PageKey last(numbers.back());
    const leveldb::Slice from = first.slice();
    const leveldb::Slice through = last.slice();
    db_->CompactRange(&from, &through);
    write_batch();
  }

 private:
  void write_batch() {
    const leveldb::Status status = db_->Write({}, &batch_);
    batch_.Clear();
    check(status);
  }

  void check(const leveldb::Status& status) const {
    if (!status.ok()) {
      fail(status.IsIOError() ? ErrorCode::Io : ErrorCode::Damaged, "{}: {}", folder_,
           status.ToString());
    }
  }

  const std::string folder_;
  LevelDbEnv env_;
  SilentLogger logger_;
  std::unique_ptr<leveldb::Cache> no_cache_;
  std::size_t table_bytes_ = 0;
  Charge memtable_charge_;
  leveldb::WriteBatch batch_;
  std::unique_ptr<leveldb::DB> db_;
};

}  // namespace

std::unique_ptr<Shard> open_leveldb_shard(ShardResources& resources, const std::string& folder,
                                          ShardAccess access) {
  return std::make_unique<LevelDbShard>(resources, folder, access);
}

}  // namespace ostraca::storage
