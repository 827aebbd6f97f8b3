// Moving the write buffer into the shards.

#include "storage/store.h"
#include "types/fail.h"

namespace ostraca::storage {
namespace {

constexpr std::chrono::milliseconds kTick{100};
// A buffer that nobody adds to only slows reads and recovery.
constexpr int kIdleTicksBeforeCheckpoint = 10;
constexpr std::size_t kStockedBlocks = 4;

}  // namespace

void Store::checkpoint() {
  const std::lock_guard maintenance(maintenance_mutex_);
  check_writable();
  if (!created_) {
    return;
  }
  write_checkpoint(core_count());
  fail_on_error("freeing space", [&] {
    if (generations_->sweep(true)) {
      write_manifest(*latest()->generation);
    }
  });
  sweep_later();
}

void Store::sweep_later() {
  const std::lock_guard lock(mutex_);
  if (generations_->has_retired()) {
    wake_background();
  }
}

void Store::write_checkpoint(std::size_t threads) {
  VersionPtr source;
  SegmentNumber first_segment = 0;
  {
    const std::lock_guard lock(mutex_);
    Version next = *versions_.latest();
    if (next.commit == checkpointed_ && !next.holds_dropped_structure()) {
      return;
    }
    next.frozen = std::make_shared<BufferLayer>(
        std::exchange(next.active, {std::make_shared<WriteBuffer>(budget_), {}}));
    versions_.advance(std::move(next));
    publish_if_durable();
    source = versions_.latest();
    first_segment = log_->current_segment();
    logged_bytes_ = 0;
  }
  buffer_swapped_.notify_all();
  fail_on_error("a checkpoint", [&] {
    PagesByShard replaced;
    GenerationPtr written =
        generations_->write(*source->generation, ChangeSet::of(source->frozen->trees),
                            *source->metadata, threads, replaced);
    make_durable(source->commit);
    generations_->retire(source->generation, std::move(replaced));
    install(*source, std::move(written), first_segment);
  });
}

// Makes `generation`, which holds all commits through `source`, the one on disk and in use.
void Store::install(const Version& source, GenerationPtr generation, SegmentNumber first_segment) {
  first_segment_ = first_segment;
  checkpointed_ = source.commit;
  checkpointed_metadata_ = source.metadata;
  write_manifest(*generation);
  {
    const std::lock_guard lock(mutex_);
    Version next = *versions_.latest();
    if (next.commit < source.commit) {  // A draft is itself the next commit.
      next.commit = durable_ = source.commit;
      next.metadata = source.metadata;
    }
    next.frozen = nullptr;
    next.generation = std::move(generation);
    versions_.advance(std::move(next));
    publish_if_durable();
  }
  buffer_swapped_.notify_all();
  log_->trim(first_segment, 2 * buffer_limit_);
}

void Store::write_manifest(const Generation& generation) {
  Manifest{identity_,
           checkpointed_,
           first_segment_,
           checkpointed_metadata_->encode(),
           sequences_.in_use(*checkpointed_metadata_),
           generation,
           pages_->ledgers()}
      .write(system_, folder_);
}

void Store::fail_on_error(std::string_view step, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& cause) {
    const auto* error = dynamic_cast<const Error*>(&cause);
    const std::lock_guard lock(mutex_);
    failure_.emplace(error != nullptr ? error->code() : ErrorCode::Io,
                     fmt::format("{} failed: {}", step, cause.what()));
    buffer_swapped_.notify_all();
    throw Error(*failure_);
  }
}

void Store::maintain_in_background() {
  std::unique_lock lock(mutex_);
  const auto urgent = [this] { return closed_ || buffer_fill() >= 1; };
  std::int64_t idle_ticks = 0;
  while (!closed_ && !failure_) {
    const CommitNumber seen = versions_.latest()->commit;
    if (logged_bytes_ == 0 && !generations_->has_retired()) {
      SpareBlockAllowance::release();
      work_to_do_.wait(lock);
      idle_ticks = 0;
      continue;
    }
    work_to_do_.wait_for(lock, kTick, urgent);
    idle_ticks = versions_.latest()->commit == seen ? idle_ticks + 1 : 0;
    const bool due =
        buffer_fill() >= 1 || (logged_bytes_ > 0 && idle_ticks >= kIdleTicksBeforeCheckpoint);
    const bool is_growing = idle_ticks == 0 && logged_bytes_ >= MemoryBlock::kHugeBytes / 4;
    if (closed_ || (!due && !is_growing && !generations_->has_retired())) {
      continue;
    }
    lock.unlock();
    try {
      if (is_growing && !due) {
        SpareBlockAllowance::stock(kStockedBlocks);
      }
      const std::lock_guard maintenance(maintenance_mutex_);
      check_writable();
      if (due) {
        // One core is left to the application.
        write_checkpoint(std::max<std::size_t>(core_count() - 1, 1));
      }
      fail_on_error("freeing space", [&] { generations_->sweep(false); });
    } catch (const std::exception&) {
      // Recorded in `failure_`, where the next writer finds it.
    }
    lock.lock();
  }
}

}  // namespace ostraca::storage
