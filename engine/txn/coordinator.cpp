#include "txn/coordinator.h"

#include "types/fail.h"

namespace ostraca::txn {
namespace {

// Unlike a thread's ID, it is never used again.
std::uint64_t this_threads_serial() {
  static std::atomic<std::uint64_t> threads = 0;
  thread_local const std::uint64_t serial = ++threads;
  return serial;
}

}  // namespace

// First come, first served, so that neither commits nor the next holder can starve.
void Coordinator::wait_for_gate(std::unique_lock<std::mutex>& lock) {
  if (gate_holder_ == this_threads_serial()) {
    fail(ErrorCode::Misuse,
         "this thread has another transaction open that keeps all other writers waiting; finish "
         "that one first");
  }
  if (gate_holder_ || tickets_served_ != tickets_issued_) {
    const std::uint64_t ticket = tickets_issued_++;
    gate_opened_.wait(lock, [&] { return !gate_holder_ && tickets_served_ == ticket; });
    ++tickets_served_;
    gate_opened_.notify_all();
  }
}

storage::VersionPtr Coordinator::take_gate() {
  store_.check_writable();
  {
    std::unique_lock lock(mutex_);
    wait_for_gate(lock);
    gate_holder_ = this_threads_serial();
  }
  try {
    store_.catch_up();
    return store_.latest();
  } catch (...) {
    release_gate();
    throw;
  }
}

void Coordinator::claim_gate() {
  const std::lock_guard lock(mutex_);
  gate_holder_ = this_threads_serial();
}

void Coordinator::release_gate() {
  const std::lock_guard lock(mutex_);
  gate_holder_.reset();
  gate_opened_.notify_all();
}

void Coordinator::validate(const storage::Version& snapshot, ReadSet& reads) {
  const std::lock_guard lock(mutex_);
  check_reads(snapshot, *store_.latest(), reads);
}

void Coordinator::check_reads(const storage::Version& snapshot, const storage::Version& latest,
                              ReadSet& reads) {
  const std::size_t later = raw(latest.commit) - raw(snapshot.commit);
  if (snapshot.metadata != latest.metadata) {
    fail(ErrorCode::Conflict, "the schema changed during the transaction; run it again");
  }
  if (later == 0 || reads.empty()) {
    return;
  }
  // A large commit leaves no history, and neither do those that no longer fit.
  if (later > history_.size() || history_.back().commit != latest.commit) {
    fail(ErrorCode::Conflict,
         "too much was committed during the transaction to check it for conflicts; run it again");
  }
  for (std::size_t i = history_.size() - later; i < history_.size(); ++i) {
    if (reads.overlaps(history_[i].changes)) {
      fail(ErrorCode::Conflict,
           "a concurrent commit changed what the transaction read; run it again");
    }
  }
}

CommitNumber Coordinator::commit(Workspace& workspace, ReadSet& reads,
                                 std::shared_ptr<const storage::Metadata> metadata,
                                 bool holds_gate) {
  std::unique_lock lock = storage::lock_spinning(mutex_);
  if (!holds_gate) {
    wait_for_gate(lock);
  }
  if (storage::VersionPtr latest = store_.latest(); latest->commit != workspace.base()->commit) {
    check_reads(*workspace.base(), *latest, reads);
    workspace.rebase(std::move(latest));
  }
  workspace.settle();
  workspace.given_keys().raise_counters();
  const std::vector<storage::PlacedChange> changes = workspace.changes();
  std::string encoded = storage::CommitRecord::encode_changes(changes);
  workspace.rebase(nullptr);  // A version that nobody holds need not be copied.
  const CommitNumber commit = store_.append(changes, encoded, std::move(metadata));
  remember(commit, std::move(encoded));
  return commit;
}

void Coordinator::remember(CommitNumber commit, std::string changes) {
  const CommitNumber oldest = store_.oldest_commit_in_use();
  const bool gap = !history_.empty() && successor(history_.back().commit) != commit;
  const std::size_t limit = std::min(store_.budget().limit() / 16, std::size_t{64} << 20);
  for (; !history_.empty() && (gap || history_.front().commit <= oldest || history_bytes_ > limit);
       history_.pop_front()) {
    history_bytes_ -= history_.front().changes.size();
  }
  history_bytes_ += changes.size();
  history_.push_back({commit, std::move(changes)});
  history_charge_.set(history_bytes_);
}

}  // namespace ostraca::txn
