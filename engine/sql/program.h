#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sql/session.h"
#include "sql/write.h"

namespace ostraca::sql {

using Columns = std::shared_ptr<const std::vector<Column>>;

Column describe_column(std::string name, const DataType& type);

/// A SELECT, INSERT, UPDATE or DELETE, compiled for one catalog and for the types of its arguments.
/// It runs many times, on one thread at a time.
class Program {
 public:
  static bool can_compile(const ast::Statement& statement);

  Program(const ast::Script& script, CatalogPtr catalog, std::span<const ValueView> arguments,
          const Session& session);

  bool fits(const storage::Metadata& catalog, std::span<const ValueView> arguments,
            const Session& session) const {
    return &catalog == catalog_.get() && shortcuts_ == session.shortcuts &&
           parameters_.fits(arguments);
  }

  /// Begins a run, which `finish` ends.
  void start(std::span<const ValueView> arguments, const query::Monitor& monitor);
  void finish();
  const txn::Work& work() const { return context_.work; }

  // For a SELECT.
  const Columns& columns() const { return columns_; }
  query::Plan& open(Viewpoint& viewpoint);

  /// For the others.
  Outcome apply(txn::Transaction& transaction);

  /// Runs a query that was compiled for EXPLAIN ANALYZE. Anything else is only planned.
  std::vector<std::string> explain(Viewpoint& viewpoint);

 private:
  query::Plan* plan() { return write_ ? write_->plan() : &*select_; }
  std::optional<Outcome> try_to_apply(txn::Transaction& transaction);
  void close_plan();

  const CatalogPtr catalog_;
  const bool shortcuts_;
  Parameters parameters_;
  query::Context context_;
  Columns columns_;
  std::optional<query::Plan> select_;
  std::unique_ptr<Write> write_;
};

}  // namespace ostraca::sql
