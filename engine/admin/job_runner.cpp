#include "admin/job_runner.h"

#include "admin/build.h"
#include "query/operator.h"

namespace ostraca::admin {

txn::Work JobRunner::run_steps(StructureId target, const query::Monitor& monitor) {
  txn::Work work;
  for (BuildProgress progress; !progress.has_all_rows;) {
    query::add(work, txn::run_transaction(coordinator_, [&](txn::Transaction& step) {
                 progress = advance_build(step, target);
               }));
    monitor.report(progress.task, progress.rows_done, progress.rows_total);
  }
  txn::run_transaction(
      coordinator_, [&](txn::Transaction& step) { complete_build(step, target); }, true);
  return work;
}

txn::Work JobRunner::run(StructureId target, const query::Monitor& monitor) {
  try {
    return run_steps(target, monitor);
  } catch (...) {
    const std::exception_ptr cause = first_failure(target, std::current_exception());
    if (!background_monitor_.interrupted) {
      try {
        txn::run_transaction(
            coordinator_, [&](txn::Transaction& step) { drop(step, target); }, true);
      } catch (const Error&) {
        // The database takes no writes, which the first error explains. The next open tries again.
      }
    }
    std::rethrow_exception(cause);
  }
}

// Of two threads on one job, the second to fail would only see that it is gone.
std::exception_ptr JobRunner::first_failure(StructureId target, std::exception_ptr failure) {
  const std::lock_guard lock(failure_mutex_);
  if (std::exchange(failed_target_, target) != target) {
    failure_ = std::move(failure);
  }
  return failure_;
}

void JobRunner::resume_unfinished() {
  const CatalogPtr catalog = catalog::catalog_of(coordinator_.store().snapshot()->metadata);
  if (list_builds(*catalog).empty()) {
    return;
  }
  background_ = std::thread([this, catalog] {
    for (const Build& build : list_builds(*catalog)) {
      try {
        run(build.target, background_monitor_);
      } catch (const std::exception&) {
        // Its statement never returned. One that waits for it now gets the error from `run`.
      }
    }
  });
}

void JobRunner::stop() {
  const std::lock_guard lock(mutex_);
  background_monitor_.interrupted = true;
  if (background_.joinable()) {
    background_.join();
  }
}

}  // namespace ostraca::admin
