#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "ostraca/error.h"
#include "ostraca/options.h"
#include "storage/generations.h"
#include "storage/manifest.h"
#include "storage/sequences.h"
#include "storage/sorter.h"
#include "storage/version_chain.h"

namespace ostraca::storage {

/// Turns stored bytes back into a catalog. No bytes stand for a new database of this many shards.
using MetadataDecoder =
    std::function<std::shared_ptr<const Metadata>(std::string_view, std::size_t shards)>;

/// A database folder: its log, its write buffer and its shards. Thread-safe, except that the caller
/// puts appends in order.
///
/// After a failed write to the log or a failed checkpoint, reads go on and every write is refused.
class Store {
 public:
  Store(std::string folder, const Options& options, const MetadataDecoder& decode,
        System& system = System::native());
  ~Store();

  /// Checkpoints, so that the next open replays nothing, and releases the folder.
  void close();

  /// The last commit that is on disk.
  VersionPtr snapshot();
  /// The last commit appended, which may not be on disk yet.
  VersionPtr latest();
  CommitNumber oldest_commit_in_use();

  /// Throws unless a write can be accepted.
  void check_writable();
  /// As `check_writable`, but first slows the writer while the checkpoint is falling behind. Call
  /// it before taking any lock.
  void pace();
  /// Makes the next commit the latest. `encoded` is `changes` as `CommitRecord` has them.
  CommitNumber append(std::span<const PlacedChange> changes, std::string_view encoded,
                      std::shared_ptr<const Metadata> metadata);
  /// Returns once the commit is on disk and visible. Concurrent callers share a sync.
  void make_durable(CommitNumber commit);
  /// The same for all commits so far, on behalf of a writer that has appended none of them.
  void catch_up();

  /// Moves every commit so far into the shards, and frees what space it can.
  void checkpoint();

  /// A commit larger than this should be a `Draft`.
  std::size_t largest_logged_commit() const { return buffer_limit_ / 4; }
  std::size_t shard_count() const { return pages_->shard_count(); }
  std::uint64_t identity() const { return identity_; }
  PageStore& pages() { return *pages_; }
  MemoryBudget& budget() { return budget_; }
  Sequences& sequences() { return sequences_; }
  System& system() { return system_; }
  SpillSpace spill_space();

 private:
  friend class Draft;

  /// Below this, a buffer slows neither reads nor recovery, so no thread is started for it.
  static constexpr std::size_t kNoticeableBufferBytes = 256 << 10;

  /// One write of the log, which the first commit that needs it makes for all that join it.
  struct Sync {
    CommitNumber through{};
    std::shared_future<void> done;
  };

  void lead_sync(std::unique_lock<std::mutex>& lock);

  // store_open.cpp
  std::optional<Manifest> lock_and_read();
  void recover(Version& version, const MetadataDecoder& decode);
  void create_if_new();

  // store_checkpoint.cpp; these need `maintenance_mutex_`.
  void write_checkpoint(std::size_t threads);
  void install(const Version& source, GenerationPtr generation, SegmentNumber first_segment);
  void write_manifest(const Generation& generation);
  void fail_on_error(std::string_view step, const std::function<void()>& action);

  void maintain_in_background();
  /// Has the background free the retired pages once their last reader is gone.
  void sweep_later();

  // These need `mutex_`.
  void require_writable() const;
  void advance_latest(std::span<const PlacedChange> changes,
                      std::shared_ptr<const Metadata> metadata);
  double buffer_fill() const;
  void publish_if_durable();
  void wake_background();

  System& system_;
  const std::string folder_;
  const bool read_only_;
  MemoryBudget budget_;
  const std::size_t buffer_limit_;
  std::unique_ptr<File> lock_;
  std::uint64_t identity_ = 0;
  std::atomic<bool> created_ = false;
  std::unique_ptr<PageStore> pages_;
  std::unique_ptr<CommitLog> log_;
  Sequences sequences_;

  /// Held through each checkpoint, sweep and step of a draft. Taken before `mutex_`.
  std::mutex maintenance_mutex_;
  std::unique_ptr<Generations> generations_;
  CommitNumber checkpointed_{};
  std::shared_ptr<const Metadata> checkpointed_metadata_;
  SegmentNumber first_segment_ = 1;

  std::mutex mutex_;
  std::condition_variable buffer_swapped_;
  std::condition_variable work_to_do_;
  VersionChain versions_;
  std::atomic<CommitNumber> durable_{};
  std::string unsynced_;  ///< The records that the next sync takes.
  std::string syncing_;
  Sync last_sync_;
  std::shared_future<void> next_sync_;  ///< Valid from when it has a leader until it begins.
  std::size_t logged_bytes_ = 0;        ///< Since the active buffer began.
  std::optional<Error> failure_;
  std::atomic<bool> closed_ = false;
  std::thread background_;
};

}  // namespace ostraca::storage
