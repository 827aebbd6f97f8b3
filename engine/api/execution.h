#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "ostraca/arguments.h"
#include "ostraca/result.h"
#include "sql/execution.h"

namespace ostraca::api {

class Execution;

/// One statement with its idle executions. The threads of one stripe use it, so its reference count
/// and its lock stay in one processor's cache.
class alignas(storage::kCacheLineBytes) Pool {
 public:
  Pool(std::shared_ptr<sql::Engine> engine, std::shared_ptr<const sql::ast::Script> script);
  ~Pool();

  static Result run(std::shared_ptr<Pool> pool, sql::Session& session, Arguments arguments);

 private:
  friend class Execution;

  const std::shared_ptr<sql::Engine> engine_;
  const std::shared_ptr<const sql::ast::Script> script_;
  storage::SpinLock lock_;
  std::vector<std::unique_ptr<Execution>> idle_;
};

/// What stands behind a `Result`.
class Execution {
 public:
  explicit Execution(const sql::ast::Script& script) : run_(script) {}

  Result start(std::shared_ptr<Pool> pool, sql::Session& session, Arguments arguments);
  /// Returns to its pool.
  void release() noexcept;

  const Row* next();
  std::optional<std::string> token(bool next);
  const sql::Execution& run() const { return run_; }

 private:
  template <class Step>
  auto guarded(const Step& step);
  const Row* pull();

  std::shared_ptr<Pool> pool_;  ///< Only while a result has it.
  sql::Execution run_;
  Row row_;
  bool at_end_ = false;
  std::exception_ptr error_;
  /// Rows that had to be read to get at a token.
  std::vector<Row> read_ahead_;
  std::size_t handed_out_ = 0;
};

}  // namespace ostraca::api
