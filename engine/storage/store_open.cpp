// Opening, creating, recovering and closing a store.

#include "storage/store.h"
#include "types/fail.h"
#include "types/limits.h"

namespace ostraca::storage {
namespace {

// The log of one buffer must replay in about a second.
constexpr std::size_t kLargestBufferBytes = std::size_t{128} << 20;
constexpr std::size_t kLargestSegmentBytes = std::size_t{16} << 20;

std::size_t memory_limit(const Options& options, System& system) {
  if (options.memory != 0 && options.memory < kMinMemoryBytes) {
    fail(ErrorCode::Misuse, "the memory budget must be at least {} MiB, but is {} bytes",
         kMinMemoryBytes >> 20, options.memory);
  }
  return options.memory != 0 ? options.memory
                             : std::max(system.usable_memory() / 4, kMinMemoryBytes);
}

}  // namespace

Store::Store(std::string folder, const Options& options, const MetadataDecoder& decode,
             System& system)
    : system_(system),
      folder_(std::move(folder)),
      read_only_(options.read_only),
      budget_(memory_limit(options, system)),
      buffer_limit_(std::min(budget_.limit() / 5, kLargestBufferBytes)) {
  if (options.shards < 1 || options.shards > kMaxShards) {
    fail(ErrorCode::Misuse, "a database has 1 to {} shards, not {}", kMaxShards, options.shards);
  }
  if (folder_.empty()) {
    fail(ErrorCode::NotADatabase, "the path of the database is empty");
  }
  std::optional<Manifest> manifest = system_.exists(folder_) ? lock_and_read() : std::nullopt;
  created_ = manifest.has_value();
  if (!manifest) {
    if (read_only_ || options.create == Create::Never) {
      fail(ErrorCode::NotADatabase, "there is no database at {}", folder_);
    }
    manifest.emplace().database = system_.random();
    manifest->generation.stamps.resize(options.shards);
    manifest->ledgers.resize(options.shards);
  }
  identity_ = manifest->database;
  checkpointed_ = manifest->commit;
  first_segment_ = manifest->first_segment;
  sequences_.restore(manifest->sequences);
  pages_ = std::make_unique<PageStore>(system_, budget_, folder_, manifest->generation.stamps,
                                       std::move(manifest->ledgers));
  generations_ = std::make_unique<Generations>(*pages_);
  log_ = std::make_unique<CommitLog>(
      system_, LogName{folder_, identity_}, first_segment_,
      std::min(std::bit_floor(buffer_limit_ / 4), kLargestSegmentBytes));

  checkpointed_metadata_ = decode(manifest->metadata, shard_count());
  Version version{checkpointed_,
                  checkpointed_metadata_,
                  {std::make_shared<WriteBuffer>(budget_), {}},
                  nullptr,
                  std::make_shared<Generation>(std::move(manifest->generation))};
  if (created_) {
    recover(version, decode);
  }
  durable_ = version.commit;
  versions_.advance(std::move(version));
  publish_if_durable();
  if (options.create == Create::Now) {
    create_if_new();
  }
  if (logged_bytes_ >= kNoticeableBufferBytes && !read_only_) {
    const std::lock_guard lock(mutex_);
    wake_background();
  }
}

Store::~Store() {
  try {
    close();
  } catch (const std::exception&) {
    // Nothing is lost: the log still has every commit, and the next open replays it.
  }
}

std::optional<Manifest> Store::lock_and_read() {
  if (!system_.is_folder(folder_)) {
    fail(ErrorCode::NotADatabase,
         "{} is not an Ostraca database: it is a file, and a database is a folder", folder_);
  }
  if (!lock_ && !(lock_ = system_.try_lock(folder_, read_only_))) {
    fail(ErrorCode::InUse,
         "the database {} is in use by another process, or is already open in this one", folder_);
  }
  return Manifest::read(system_, folder_);
}

void Store::create_if_new() {
  if (created_) {
    return;
  }
  const std::lock_guard maintenance(maintenance_mutex_);
  if (created_) {
    return;
  }
  check_writable();
  system_.create_folder(folder_);
  // An earlier attempt of our own may have failed after it wrote the manifest.
  if (const auto found = lock_and_read(); found && found->database != identity_) {
    lock_.reset();
    fail(ErrorCode::InUse, "the database {} is in use: it was created elsewhere after this open",
         folder_);
  }
  log_->create();
  write_manifest(*latest()->generation);
  created_ = true;
}

void Store::recover(Version& version, const MetadataDecoder& decode) {
  WriteBuffer& buffer = *version.active.memory;
  buffer.begin_edit(raw(version.commit));
  const auto apply = [&](PartitionId partition, ChangeKind kind, std::string_view key,
                         std::string_view value) {
    if (raw(partition.shard) >= shard_count()) {
      fail_malformed();
    }
    BufferTree* trees = version.active.trees.edit(partition.structure, shard_count());
    buffer.apply(trees[raw(partition.shard)], buffer.store(kind, key, value));
  };
  log_->recover(read_only_, [&](std::string_view frame, const std::string& path) {
    for (ByteReader in(frame); !in.at_end();) {
      const CommitRecord record = CommitRecord::decode(in);
      if (record.commit <= checkpointed_) {
        continue;
      }
      if (record.commit != successor(version.commit)) {
        fail(ErrorCode::Damaged, "the log is damaged: {} goes on at commit {}, but {} is next",
             path, raw(record.commit), raw(version.commit) + 1);
      }
      version.commit = record.commit;
      if (record.metadata) {
        version.metadata = decode(*record.metadata, shard_count());
      }
      sequences_.restore(record.sequences);
      CommitRecord::for_each_change(record.changes, apply);
      logged_bytes_ += record.changes.size();
    }
  });
}

void Store::close() {
  if (const std::lock_guard lock(mutex_); closed_.exchange(true)) {
    return;
  }
  work_to_do_.notify_all();
  buffer_swapped_.notify_all();
  if (background_.joinable()) {
    background_.join();
  }
  const std::lock_guard maintenance(maintenance_mutex_);
  const std::unique_ptr<File> folder_lock = std::move(lock_);
  const std::unique_ptr<PageStore, void (*)(PageStore*)> closer(
      pages_.get(), [](PageStore* pages) { pages->close(); });
  if (const std::lock_guard lock(mutex_); !created_ || read_only_ || failure_) {
    return;
  }
  make_durable(latest()->commit);
  log_->end_segment();
  write_checkpoint(core_count());
  if (generations_->sweep(false) || log_->current_segment() != first_segment_) {
    first_segment_ = log_->current_segment();
    write_manifest(*latest()->generation);
  }
  log_->clear();
}

}  // namespace ostraca::storage
