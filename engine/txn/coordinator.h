#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "storage/store.h"
#include "txn/workspace.h"

namespace ostraca::txn {

/// Puts commits in one order, and refuses each whose reads a commit since its snapshot has changed.
/// That makes transactions serializable without locks. Thread-safe.
///
/// A transaction may instead hold the writers' gate. Nobody else commits then, so what it reads
/// from then on cannot change.
class Coordinator {
 public:
  explicit Coordinator(storage::Store& store) : store_(store), history_charge_(store.budget()) {}

  storage::Store& store() const { return store_; }

  /// Waits for the gate, and returns the latest version, which is then on disk.
  storage::VersionPtr take_gate();
  /// Records that the holder now runs on this thread, which therefore must not wait for the gate.
  void claim_gate();
  void release_gate();

  /// Throws `Conflict` if `reads` no longer hold in the latest version. For the gate's holder.
  void validate(const storage::Version& snapshot, ReadSet& reads);

  /// Validates and appends. The commit is not durable yet.
  CommitNumber commit(Workspace& workspace, ReadSet& reads,
                      std::shared_ptr<const storage::Metadata> metadata, bool holds_gate);

 private:
  struct Committed {
    CommitNumber commit;
    std::string changes;
  };

  void wait_for_gate(std::unique_lock<std::mutex>& lock);
  void check_reads(const storage::Version& snapshot, const storage::Version& latest,
                   ReadSet& reads);
  void remember(CommitNumber commit, std::string changes);

  storage::Store& store_;
  std::mutex mutex_;
  std::condition_variable gate_opened_;
  std::optional<std::uint64_t> gate_holder_;  ///< The thread that last used its transaction.
  std::uint64_t tickets_issued_ = 0;
  std::uint64_t tickets_served_ = 0;
  std::deque<Committed> history_;  ///< Consecutive commits, the latest last.
  std::size_t history_bytes_ = 0;
  storage::Charge history_charge_;
};

}  // namespace ostraca::txn
