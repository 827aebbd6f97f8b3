#pragma once

#include <memory>
#include <optional>

#include "ostraca/report.h"
#include "query/plan.h"
#include "sql/names.h"
#include "sql/parameters.h"
#include "txn/transaction.h"

namespace ostraca::sql {

/// What a statement is compiled against, all of which outlives the result.
struct Compilation {
  const CatalogPtr& catalog;
  Parameters& parameters;
  query::Context& context;
  bool shortcuts = true;
};

/// A compiled INSERT, UPDATE or DELETE.
class Write {
 public:
  virtual ~Write() = default;

  /// The query that feeds it, if there is one.
  query::Plan* plan() { return plan_ ? &*plan_ : nullptr; }
  virtual std::string describe() const = 0;

  /// The context has the parameters and, for a plan, the reader. Gives up half done, and returns
  /// nothing, when a plan's rows outgrow memory in a transaction that does not hold the gate.
  virtual std::optional<Outcome> apply(txn::Transaction& transaction) = 0;

 protected:
  /// Calls `visit(outputs)` for each of the plan's rows. False if it gave up.
  template <class Visit>
  bool for_each_row(txn::Transaction& transaction, const Visit& visit) {
    plan_->open();
    while (const ValueView* row = plan_->next()) {
      // Taking the gate moves to the latest version, which would leave the plan reading a stale
      // one.
      if (transaction.needs_gate()) {
        return false;
      }
      transaction.spill_if_full();
      visit(row);
    }
    return true;
  }

  std::optional<query::Plan> plan_;
};

std::unique_ptr<Write> compile_write(const ast::Insert& insert, const Compilation& compilation);
std::unique_ptr<Write> compile_write(const ast::Update& update, const Compilation& compilation);
std::unique_ptr<Write> compile_write(const ast::Delete& erase, const Compilation& compilation);

}  // namespace ostraca::sql
