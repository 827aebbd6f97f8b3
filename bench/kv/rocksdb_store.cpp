// Three quarters of the budget cache blocks and the rest buffers writes. Reads take no snapshot,
// which is cheaper than the other engines' consistency.
//
// All spaces share one column family: with several, RocksDB 7.8 crashes when it recycles a log.

#include <fmt/format.h>
#include <rocksdb/cache.h>
#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/table.h>
#include <rocksdb/version.h>

#include <thread>

#include "kv/lsm.h"
#include "kv/store.h"

namespace ostraca::bench::kv {
namespace {

class RocksReader : public Reader {
 public:
  explicit RocksReader(rocksdb::DB& db) : db_(db), family_(db.DefaultColumnFamily()) {}

  void get(Space space, std::span<const std::string_view> keys,
           std::span<std::string_view> values) override {
    key_buffers_.resize(std::max(key_buffers_.size(), keys.size()));
    keys_.clear();
    for (const std::string_view key : keys) {
      keys_.emplace_back(prefixed(space, key, key_buffers_[keys_.size()]));
    }
    statuses_.resize(keys.size());
    if (values_.size() < keys.size()) {
      // Growing in place would move the slices, and RocksDB 7.8 leaves a moved one unusable.
      values_ = std::vector<rocksdb::PinnableSlice>(keys.size());
    }
    std::ranges::for_each(std::span(values_).first(keys.size()), &rocksdb::PinnableSlice::Reset);
    if (keys.size() == 1) {
      statuses_.front() = db_.Get(options_, family_, keys_.front(), values_.data());
    } else {
      db_.MultiGet(options_, family_, keys.size(), keys_.data(), values_.data(), statuses_.data());
    }
    for (std::size_t position = 0; position < keys.size(); ++position) {
      values[position] = status_found(statuses_[position]) ? view_of(values_[position]) : "";
    }
  }

  const Entry* seek(Space space, std::string_view key) override {
    if (position_) {
      check_status(position_->Refresh());
    } else {
      position_.reset(db_.NewIterator(options_));
    }
    space_ = space;
    position_->Seek(prefixed(space, key, start_));
    return entry_at(*position_, space_, entry_);
  }

  const Entry* next() override {
    position_->Next();
    return entry_at(*position_, space_, entry_);
  }

 private:
  rocksdb::DB& db_;
  rocksdb::ColumnFamilyHandle* family_;
  rocksdb::ReadOptions options_;
  std::vector<std::string> key_buffers_;
  std::vector<rocksdb::Slice> keys_;
  std::vector<rocksdb::PinnableSlice> values_;
  std::vector<rocksdb::Status> statuses_;
  std::string start_;
  std::unique_ptr<rocksdb::Iterator> position_;
  Space space_ = 0;
  Entry entry_;
};

rocksdb::BlockBasedTableOptions table_options(bool read_by_key) {
  rocksdb::BlockBasedTableOptions table;
  table.checksum = rocksdb::kXXH3;
  if (read_by_key) {
    table.data_block_index_type = rocksdb::BlockBasedTableOptions::kDataBlockBinaryAndHash;
  }
  return table;
}

/// Writes table files of the usual size, and moves them into the bottom level. There they need no
/// Bloom filters, since the workloads look up only keys that exist.
class RocksIngester : public SortedWriter {
 public:
  RocksIngester(rocksdb::DB& db, Space space, const SpaceInfo& info)
      : db_(db),
        space_(space),
        options_(file_options(db, info)),
        writer_({}, options_, nullptr, /*invalidate_page_cache=*/false) {}

  void add(const Entry& entry) override {
    if (files_.empty() || writer_.FileSize() >= options_.target_file_size_base) {
      if (!files_.empty()) {
        check_status(writer_.Finish());
      }
      files_.push_back(fmt::format("{}/{}-{}.load", db_.GetName(), space_, files_.size()));
      check_status(writer_.Open(files_.back()));
    }
    check_status(writer_.Put(prefixed(space_, entry.key, key_), entry.value));
  }

  void finish() override {
    check_status(writer_.Finish());
    rocksdb::IngestExternalFileOptions options;
    options.move_files = true;
    options.write_global_seqno = false;
    check_status(db_.IngestExternalFile(files_, options));
  }

 private:
  static rocksdb::Options file_options(const rocksdb::DB& db, const SpaceInfo& info) {
    rocksdb::Options options = db.GetOptions();
    options.table_factory.reset(
        rocksdb::NewBlockBasedTableFactory(table_options(info.read_by_key)));
    return options;
  }

  rocksdb::DB& db_;
  Space space_;
  rocksdb::Options options_;
  rocksdb::SstFileWriter writer_;
  std::vector<std::string> files_;
  std::string key_;
};

rocksdb::Options database_options(const Setup& setup) {
  rocksdb::BlockBasedTableOptions table = table_options(true);
  table.block_cache = rocksdb::NewLRUCache(setup.memory / 4 * 3);
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));

  rocksdb::Options options;
  options.create_if_missing = true;
  options.IncreaseParallelism(static_cast<int>(std::max(std::thread::hardware_concurrency(), 2U)));
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.optimize_filters_for_hits = true;
  options.compression = rocksdb::kLZ4Compression;
  options.level_compaction_dynamic_level_bytes = true;
  options.max_write_buffer_number = 4;
  options.write_buffer_size = std::min(options.write_buffer_size, setup.memory / 4 / 4);
  // Remembers the last insert of each space, where rows that arrive in order go next.
  options.memtable_insert_with_hint_prefix_extractor.reset(rocksdb::NewFixedPrefixTransform(1));
  options.recycle_log_file_num = 4;
  // Under any other mode RocksDB silently turns recycling off.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kSkipAnyCorruptedRecords;
  return options;
}

class RocksStore : public Store {
 public:
  RocksStore(const Setup& setup, std::vector<SpaceInfo> spaces) : spaces_(std::move(spaces)) {
    const rocksdb::Options options = database_options(setup);
    rocksdb::DB* db = nullptr;
    check_status(rocksdb::DB::Open(options, setup.folder, &db));
    db_.reset(db);
    if (setup.writes) {
      start_on_recycled_logs(options.write_buffer_size);
    }
  }

  std::unique_ptr<Reader> reader() override { return std::make_unique<RocksReader>(*db_); }

  void write(std::span<const Change> changes) override {
    auto batch = batch_of<rocksdb::WriteBatch>(changes);
    write_synced(batch);
  }

  std::unique_ptr<SortedWriter> sorted_writer(Space space) override {
    return std::make_unique<RocksIngester>(*db_, space, spaces_[space]);
  }

 private:
  void write_synced(rocksdb::WriteBatch& batch) {
    rocksdb::WriteOptions options;
    options.sync = true;
    check_status(db_->Write(options, &batch));
  }

  /// A log that grows costs a second write at each sync, and the first logs after an open all grow.
  /// This fills and retires the two that then take turns, as a long-running database has done.
  void start_on_recycled_logs(std::size_t log_bytes) {
    const std::string padding(1 << 20, 'x');
    for (int log = 0; log < 2; ++log) {
      for (std::size_t written = 0; written < log_bytes; written += padding.size()) {
        rocksdb::WriteBatch batch;
        check_status(batch.Delete("unused"));
        check_status(batch.PutLogData(padding));
        write_synced(batch);
      }
      check_status(db_->Flush({}));
    }
  }

  std::vector<SpaceInfo> spaces_;
  std::unique_ptr<rocksdb::DB> db_;
};

Stores open_rocksdb(const Setup& setup, const std::vector<SpaceInfo>& spaces) {
  Stores stores;
  stores.push_back(std::make_unique<RocksStore>(setup, spaces));
  return stores;
}

}  // namespace
}  // namespace ostraca::bench::kv

ostraca::bench::EngineKind ostraca::bench::rocksdb_engine() {
  return kv::make_engine(
      {.name = "rocksdb", .title = "RocksDB", .version = rocksdb::GetRocksVersionAsString()},
      kv::open_rocksdb);
}
