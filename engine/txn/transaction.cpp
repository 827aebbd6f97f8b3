#include "txn/transaction.h"

namespace ostraca::txn {
namespace {

constexpr int kAttemptsBeforeGate = 3;
constexpr std::size_t kLargestWorkspaceBytes = std::size_t{1} << 30;

}  // namespace

Transaction::Transaction(Coordinator& coordinator, bool take_gate)
    : coordinator_(coordinator),
      spill_bytes_(std::min(store().budget().work_share(), kLargestWorkspaceBytes)) {
  reads_ = std::make_shared<ReadSet>();
  workspace_ = std::make_shared<Workspace>(store(), store().snapshot(), reads_, given_keys_, work_);
  if (take_gate) {
    workspace_->rebase(coordinator_.take_gate());
    holds_gate_ = true;
    reads_->stop();
  }
  metadata_ = workspace_->base()->metadata;
}

Transaction::~Transaction() {
  draft_.reset();
  if (holds_gate_) {
    store().sequences().reset_unallotted(*store().latest()->metadata);
    coordinator_.release_gate();
  }
}

// A connection may have moved to another thread since its last statement.
void Transaction::claim_gate() const {
  if (holds_gate_) {
    coordinator_.claim_gate();
  }
}

void Transaction::take_gate() {
  if (holds_gate_) {
    validate_late_reads();
    return;
  }
  storage::VersionPtr latest = coordinator_.take_gate();
  try {
    coordinator_.validate(*workspace_->base(), *reads_);
  } catch (...) {
    coordinator_.release_gate();
    throw;
  }
  holds_gate_ = true;
  if (latest->commit != workspace_->base()->commit) {
    *reads_ = {};
    overtaken_ = {workspace_->base(), std::exchange(reads_, std::make_shared<ReadSet>())};
    workspace_->track_reads_in(reads_);
  }
  reads_->stop();
  workspace_->rebase(std::move(latest));
}

void Transaction::validate_late_reads() {
  if (overtaken_.snapshot) {
    coordinator_.validate(*overtaken_.snapshot, *overtaken_.reads);
    *overtaken_.reads = {};
  }
}

void Transaction::set_metadata(std::shared_ptr<const storage::Metadata> metadata) {
  take_gate();
  if (workspace_->has_deltas()) {
    spill();  // Their resolvers belong to the old schema.
  }
  metadata_ = std::move(metadata);
}

Reader Transaction::read(std::span<const StructureId> structures, bool totals, Work& work) {
  claim_gate();
  if (totals) {
    workspace_->settle();
  }
  return {workspace_->version_for(structures), store().pages(), work, reads_};
}

void Transaction::spill() {
  take_gate();
  if (!draft_) {
    draft_ = std::make_unique<storage::Draft>(store());
    workspace_->rebase(draft_->version(metadata_));
  }
  workspace_->settle();
  draft_->add_step(storage::ChangeSet::of(workspace_->complete_version()->active.trees),
                   *metadata_);
  continue_from_draft();
}

void Transaction::write_sorted(const storage::ChangeSet& changes) {
  spill();
  draft_->add_step(changes, *metadata_);
  continue_from_draft();
}

void Transaction::continue_from_draft() {
  workspace_ =
      std::make_shared<Workspace>(store(), draft_->version(metadata_), reads_, given_keys_, work_);
}

Transaction::Savepoint Transaction::savepoint() const {
  claim_gate();
  return {workspace_, workspace_->mark(), given_keys_, metadata_};
}

void Transaction::roll_back_to(const Savepoint& savepoint) {
  workspace_ = savepoint.workspace;
  workspace_->undo_to(savepoint.mark);
  given_keys_ = savepoint.given_keys;
  if (metadata_ != savepoint.metadata) {
    metadata_ = savepoint.metadata;
    store().sequences().reset_unallotted(*metadata_);
  }
  if (draft_) {
    draft_->undo_to(workspace_->base()->generation);
  }
}

void Transaction::commit() {
  if (draft_ || workspace_->bytes() > store().largest_logged_commit()) {
    spill();
    workspace_ = nullptr;
    given_keys_.raise_counters();
    draft_->publish(metadata_);
    return;
  }
  if (workspace_->empty() && metadata_ == workspace_->base()->metadata) {
    return;
  }
  validate_late_reads();
  store().pace();
  const CommitNumber commit = coordinator_.commit(*workspace_, *reads_, metadata_, holds_gate_);
  workspace_ = nullptr;
  if (std::exchange(holds_gate_, false)) {
    coordinator_.release_gate();
  }
  store().make_durable(commit);
}

Work run_transaction(Coordinator& coordinator, const std::function<void(Transaction&)>& body,
                     bool take_gate) {
  for (int attempt = take_gate ? kAttemptsBeforeGate : 0;; ++attempt) {
    try {
      Transaction transaction(coordinator, attempt == kAttemptsBeforeGate);
      body(transaction);
      transaction.commit();
      return transaction.work();
    } catch (const Error& error) {
      if (!error.retryable() || attempt == kAttemptsBeforeGate) {
        throw;
      }
    }
    // The next snapshot should have the commit that won.
    coordinator.store().catch_up();
  }
}

}  // namespace ostraca::txn
