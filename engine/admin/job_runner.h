#pragma once

#include <thread>

#include "query/monitor.h"
#include "txn/transaction.h"

namespace ostraca::admin {

/// Drives long jobs, one small transaction after another. A job's whole state is in the database,
/// so any thread can take it on, after a crash too. Thread-safe.
class JobRunner {
 public:
  explicit JobRunner(txn::Coordinator& coordinator) : coordinator_(coordinator) {}
  JobRunner(const JobRunner&) = delete;
  JobRunner& operator=(const JobRunner&) = delete;
  ~JobRunner() { stop(); }

  /// Runs the job on this thread. If it fails or is interrupted, nothing of it is left.
  txn::Work run(StructureId target, const query::Monitor& monitor);

  /// Takes up, on a thread of its own, the jobs that were unfinished at the last close or crash.
  void resume_unfinished();
  /// Leaves those for the next open.
  void stop();

 private:
  txn::Work run_steps(StructureId target, const query::Monitor& monitor);
  std::exception_ptr first_failure(StructureId target, std::exception_ptr failure);

  txn::Coordinator& coordinator_;
  query::Monitor background_monitor_;
  std::mutex mutex_;
  std::thread background_;
  std::mutex failure_mutex_;
  std::optional<StructureId> failed_target_;
  std::exception_ptr failure_;
};

}  // namespace ostraca::admin
