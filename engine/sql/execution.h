#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sql/program.h"

namespace ostraca::sql {

/// Runs one statement, again and again, and keeps the programs that it compiled on the way. One
/// thread at a time.
class Execution {
 public:
  /// Borrows the script.
  explicit Execution(const ast::Script& script) : script_(script) {}

  /// Does all the work of any statement but a query. Whether or not it throws, `finish` must
  /// follow.
  void start(Session& session, std::span<const ValueView> arguments);
  /// Lets go of the snapshot. The columns, the outcome and the stats stay.
  void finish() noexcept;

  /// Null for a statement that returns no rows.
  const Columns& columns() const { return *columns_; }

  /// Null at the end.
  const ValueView* next() {
    const ValueView* row = plan_ != nullptr ? plan_->next() : next_line();
    rows_ += row != nullptr ? 1 : 0;
    return row;
  }

  /// Null unless the query has tokens and is not finished.
  query::Page* page() const {
    return plan_ != nullptr && plan_->page().has_tokens() ? &plan_->page() : nullptr;
  }

  const Outcome& outcome() const { return outcome_; }
  txn::Work work() const;
  Stats stats() const;

 private:
  void start_program(const Viewpoint& viewpoint, const Session& session,
                     std::span<const ValueView> arguments);
  void write(const Session& session, std::span<const ValueView> arguments);
  const ValueView* next_line();
  const query::Monitor& monitor() const;

  const ast::Script& script_;
  std::vector<std::unique_ptr<Program>> programs_;  ///< The last used first.
  std::shared_ptr<const query::Monitor> monitor_;
  Program* running_ = nullptr;
  query::Plan* plan_ = nullptr;
  const Columns* columns_ = nullptr;

  std::vector<std::string> lines_;  ///< The rows of a statement that is no query.
  ValueView line_;
  std::uint64_t rows_ = 0;
  Outcome outcome_;
  txn::Work work_;
};

}  // namespace ostraca::sql
