#pragma once

#include <functional>
#include <memory>

#include "storage/draft.h"
#include "txn/coordinator.h"

namespace ostraca::txn {

/// A snapshot plus its own writes, on one thread. Destroying it uncommitted rolls it back.
///
/// Writes past its share of memory spill into a `storage::Draft`. That, like a change of schema,
/// takes the writers' gate until the transaction ends.
class Transaction {
 public:
  struct Savepoint {
    std::shared_ptr<Workspace> workspace;
    Workspace::Mark mark = 0;
    GivenKeys given_keys;
    std::shared_ptr<const storage::Metadata> metadata;
  };

  explicit Transaction(Coordinator& coordinator, bool take_gate = false);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  storage::Store& store() const { return coordinator_.store(); }
  /// What writing has cost since the caller last cleared it.
  Work& work() { return work_; }

  const std::shared_ptr<const storage::Metadata>& metadata() const { return metadata_; }
  void set_metadata(std::shared_ptr<const storage::Metadata> metadata);

  /// Sees all writes so far to `structures`, and none to come. Set `totals` if any of them is kept
  /// by deltas.
  Reader read(std::span<const StructureId> structures, bool totals, Work& work);

  /// Valid until the next `spill_if_full`, `roll_back_to` or `set_metadata`.
  Writer& writer() { return *workspace_; }
  /// Call between rows.
  void spill_if_full() {
    if (workspace_->bytes() > spill_bytes_) {
      spill();
    }
  }
  /// True when `spill_if_full` would have to take the gate.
  bool needs_gate() const { return !holds_gate_ && workspace_->bytes() > spill_bytes_; }
  /// Writes sorted changes straight into the shards.
  void write_sorted(const storage::ChangeSet& changes);
  /// Reports now, rather than at the commit, a total that overflows.
  void settle() { workspace_->settle(); }

  /// Moves to the latest version and keeps all other writers out. Throws `Conflict` if what was
  /// read has changed.
  void take_gate();

  Savepoint savepoint() const;
  void roll_back_to(const Savepoint& savepoint);

  /// Returns when the commit is on disk. Whatever the outcome, only destruction may follow.
  void commit();

 private:
  /// Readers that were open when the gate was taken go on reading the snapshot from before it.
  struct Overtaken {
    storage::VersionPtr snapshot;
    std::shared_ptr<ReadSet> reads;
  };

  void claim_gate() const;
  void validate_late_reads();
  void spill();
  void continue_from_draft();

  Coordinator& coordinator_;
  const std::size_t spill_bytes_;
  bool holds_gate_ = false;
  Work work_;
  std::shared_ptr<ReadSet> reads_;
  GivenKeys given_keys_;
  Overtaken overtaken_;
  std::shared_ptr<const storage::Metadata> metadata_;
  std::unique_ptr<storage::Draft> draft_;
  std::shared_ptr<Workspace> workspace_;
};

/// Runs `body` in a transaction and commits it, again after each conflict. After a few it holds the
/// writers' gate, so it always finishes. Returns the `work` of the last attempt.
Work run_transaction(Coordinator& coordinator, const std::function<void(Transaction&)>& body,
                     bool take_gate = false);

}  // namespace ostraca::txn
