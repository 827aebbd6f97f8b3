#include "sql/program.h"

#include "query/explain.h"
#include "sql/bind_select.h"

namespace ostraca::sql {

Column describe_column(std::string name, const DataType& type) {
  return {std::move(name), type.kind, type.to_string()};
}

bool Program::can_compile(const ast::Statement& statement) {
  return std::holds_alternative<ast::Select>(statement) ||
         std::holds_alternative<ast::Insert>(statement) ||
         std::holds_alternative<ast::Update>(statement) ||
         std::holds_alternative<ast::Delete>(statement);
}

Program::Program(const ast::Script& script, CatalogPtr catalog,
                 std::span<const ValueView> arguments, const Session& session)
    : catalog_(std::move(catalog)),
      shortcuts_(session.shortcuts),
      parameters_(arguments),
      context_{&session.engine()->store} {
  context_.measures = script.explain == ast::Explain::Analyze;
  const Compilation compilation{catalog_, parameters_, context_, shortcuts_};
  if (const auto* select = std::get_if<ast::Select>(&script.statement)) {
    BoundSelect bound = bind_select(*select, *catalog_, &parameters_);
    std::vector<Column> columns;
    columns.reserve(bound.names.size());
    for (std::string& name : bound.names) {
      columns.push_back(describe_column(std::move(name), bound.query.outputs[columns.size()].type));
    }
    columns_ = std::make_shared<std::vector<Column>>(std::move(columns));
    select_.emplace(std::move(bound.query), *catalog_, context_,
                    query::PlanOptions{shortcuts_, true});
  } else if (context_.measures) {
    fail(ErrorCode::Unsupported, "EXPLAIN ANALYZE runs its statement, so it takes only a SELECT");
  } else if (const auto* insert = std::get_if<ast::Insert>(&script.statement)) {
    write_ = compile_write(*insert, compilation);
  } else if (const auto* update = std::get_if<ast::Update>(&script.statement)) {
    write_ = compile_write(*update, compilation);
  } else {
    write_ = compile_write(std::get<ast::Delete>(script.statement), compilation);
  }
}

void Program::start(std::span<const ValueView> arguments, const query::Monitor& monitor) {
  context_.work = {};
  context_.monitor = &monitor;
  context_.parameters = parameters_.fill(arguments, context_.store->system());
}

void Program::close_plan() {
  if (query::Plan* open_plan = plan()) {
    open_plan->close();
    context_.reader = {};
  }
}

void Program::finish() {
  close_plan();
  parameters_.clear();
}

query::Plan& Program::open(Viewpoint& viewpoint) {
  viewpoint.open(plan()->footprint(), context_);
  plan()->open();
  return *plan();
}

std::optional<Outcome> Program::try_to_apply(txn::Transaction& transaction) {
  if (plan() != nullptr) {
    Viewpoint(transaction).open(plan()->footprint(), context_);
  }
  const std::optional<Outcome> outcome = write_->apply(transaction);
  close_plan();
  return outcome;
}

Outcome Program::apply(txn::Transaction& transaction) {
  const txn::Transaction::Savepoint start = transaction.savepoint();
  if (const std::optional<Outcome> outcome = try_to_apply(transaction)) {
    return *outcome;
  }
  transaction.roll_back_to(start);
  transaction.take_gate();
  return try_to_apply(transaction).value();
}

std::vector<std::string> Program::explain(Viewpoint& viewpoint) {
  std::vector<std::string> lines;
  if (context_.measures) {
    for (query::Plan& running = open(viewpoint); running.next() != nullptr;) {
    }
  } else if (plan() != nullptr) {
    viewpoint.open(plan()->footprint(), context_);
    plan()->root().rehearse({});
  }
  if (write_) {
    lines.push_back(write_->describe());
  }
  if (plan() != nullptr) {
    query::explain(plan()->root(), lines.size(), lines);
  }
  return lines;
}

}  // namespace ostraca::sql
