// The commit path of the store.

#include "storage/store.h"

#include <filesystem>

#include "types/fail.h"

namespace ostraca::storage {

VersionPtr Store::snapshot() {
  if (closed_.load(std::memory_order_relaxed)) {
    fail(ErrorCode::Misuse, "the database is closed");
  }
  return versions_.snapshot();
}

VersionPtr Store::latest() {
  const std::unique_lock lock = lock_spinning(mutex_);
  return versions_.latest();
}

CommitNumber Store::oldest_commit_in_use() {
  const std::unique_lock lock = lock_spinning(mutex_);
  return versions_.oldest_commit();
}

SpillSpace Store::spill_space() {
  return {system_, budget_,
          created_ && !read_only_ ? folder_ : std::filesystem::temp_directory_path().string()};
}

void Store::check_writable() {
  const std::lock_guard lock(mutex_);
  require_writable();
}

void Store::require_writable() const {
  if (read_only_) {
    fail(ErrorCode::ReadOnly, "the database is open read-only");
  }
  if (closed_) {
    fail(ErrorCode::Misuse, "the database is closed");
  }
  if (failure_) {
    fail(failure_->code(), "the database takes no writes until it is opened again, because {}",
         failure_->what());
  }
}

double Store::buffer_fill() const {
  const std::size_t bytes = std::max(logged_bytes_, versions_.latest()->active.memory->bytes());
  return static_cast<double>(bytes) / static_cast<double>(buffer_limit_);
}

// The second half of the buffer is handed out in step with the running checkpoint, so that writers
// meet many short pauses rather than one long stall.
void Store::pace() {
  using std::chrono::microseconds;
  constexpr double kPauseMicrosPerBuffer = 20'000;
  std::unique_lock lock = lock_spinning(mutex_);
  if (versions_.latest()->frozen) {
    if (const double ahead = buffer_fill() - (1 + generations_->progress()) / 2; ahead > 0) {
      buffer_swapped_.wait_for(
          lock, microseconds(static_cast<std::int64_t>(ahead * kPauseMicrosPerBuffer)));
    }
  }
  while (buffer_fill() >= 1 && !failure_ && !closed_ && !read_only_) {
    wake_background();
    if (!failure_) {
      buffer_swapped_.wait(lock);
    }
  }
  require_writable();
}

CommitNumber Store::append(std::span<const PlacedChange> changes, std::string_view encoded,
                           std::shared_ptr<const Metadata> metadata) {
  create_if_new();
  const std::unique_lock lock = lock_spinning(mutex_);
  require_writable();
  std::optional<std::string> catalog;
  if (metadata != versions_.latest()->metadata) {
    catalog = metadata->encode();
  }
  const CommitRecord record{successor(versions_.latest()->commit), system_.now(), catalog,
                            sequences_.take_moved(), encoded};
  const std::size_t queued = unsynced_.size();
  try {
    record.encode(unsynced_);
    advance_latest(changes, std::move(metadata));
  } catch (const std::bad_alloc&) {
    failure_.emplace(ErrorCode::Io, "memory ran out during a commit");
    throw;
  }
  const bool was_small = logged_bytes_ < kNoticeableBufferBytes;
  logged_bytes_ += unsynced_.size() - queued;
  if ((was_small && logged_bytes_ >= kNoticeableBufferBytes) || buffer_fill() >= 1 ||
      (catalog && versions_.latest()->holds_dropped_structure())) {
    wake_background();
  }
  return record.commit;
}

// The commits that share a sync are published together, so they can share one version too.
void Store::advance_latest(std::span<const PlacedChange> changes,
                           std::shared_ptr<const Metadata> metadata) {
  std::optional<Version> copy;
  Version* const unshared = versions_.unshared_latest();
  Version& next = unshared != nullptr ? *unshared : copy.emplace(*versions_.latest());
  next.commit = successor(next.commit);
  next.metadata = std::move(metadata);

  WriteBuffer& buffer = *next.active.memory;
  if (copy) {
    buffer.begin_edit(raw(next.commit));
  }
  BufferTree* trees = nullptr;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto [partition, change] = changes[i];
    if (i == 0 || partition.structure != changes[i - 1].partition.structure) {
      trees = next.active.trees.edit(partition.structure, shard_count());
    }
    buffer.apply(trees[raw(partition.shard)],
                 buffer.store(change->kind(), change->key(), change->value()));
  }
  if (copy) {
    versions_.advance(std::move(next), buffer.take_replaced());
  } else {
    versions_.extended(buffer.take_replaced());
  }
}

// Each caller sleeps at most once, and wakes without taking a lock.
void Store::make_durable(CommitNumber commit) {
  while (durable_ < commit) {
    std::unique_lock lock = lock_spinning(mutex_);
    if (durable_ >= commit) {
      return;
    }
    std::shared_future<void> joined = commit <= last_sync_.through ? last_sync_.done : next_sync_;
    if (joined.valid()) {
      lock.unlock();
      joined.wait();
    } else if (failure_) {
      fail(ErrorCode::Io, "the outcome of the commit is unknown, because {}", failure_->what());
    } else {
      lead_sync(lock);
    }
  }
}

void Store::lead_sync(std::unique_lock<std::mutex>& lock) {
  constexpr std::size_t kKeptQueueBytes = 1 << 20;
  std::promise<void> done;
  next_sync_ = done.get_future();
  if (const std::shared_future<void> earlier = last_sync_.done; earlier.valid()) {
    lock.unlock();
    earlier.wait();
    lock = lock_spinning(mutex_);
  }
  VersionPtr group = versions_.latest();
  last_sync_ = {group->commit, std::exchange(next_sync_, {})};
  if (!failure_) {
    std::swap(syncing_, unsynced_);
    lock.unlock();
    std::optional<Error> error;
    try {
      log_->append(syncing_);
    } catch (const std::exception& cause) {
      error.emplace(ErrorCode::Io, fmt::format("the log failed: {}", cause.what()));
    }
    syncing_.clear();
    if (syncing_.capacity() > kKeptQueueBytes) {
      syncing_.shrink_to_fit();
    }
    lock = lock_spinning(mutex_);
    if (error) {
      failure_ = error;
      buffer_swapped_.notify_all();
    } else {
      // A checkpoint may have given the same commit a newer version meanwhile.
      versions_.publish(versions_.latest()->commit == group->commit ? versions_.latest() : group);
      durable_ = group->commit;
    }
  }
  last_sync_ = {};
  lock.unlock();
  done.set_value();
}

void Store::catch_up() {
  try {
    make_durable(latest()->commit);
  } catch (const Error&) {
    check_writable();  // This writer's outcome is known.
    throw;
  }
}

void Store::publish_if_durable() {
  if (versions_.latest()->commit == durable_) {
    versions_.publish(versions_.latest());
  }
}

void Store::wake_background() {
  if (!closed_ && !background_.joinable()) {
    try {
      background_ = std::thread([this] { maintain_in_background(); });
    } catch (const std::system_error& cause) {
      failure_.emplace(ErrorCode::Io, fmt::format("no thread could be started: {}", cause.what()));
    }
  }
  work_to_do_.notify_one();
}

}  // namespace ostraca::storage
