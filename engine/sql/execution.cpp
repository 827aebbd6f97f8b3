#include "sql/execution.h"

#include "sql/commands.h"

namespace ostraca::sql {
namespace {

constexpr std::size_t kMostPrograms = 4;

Columns one_text_column(std::string name) {
  return std::make_shared<std::vector<Column>>(1, describe_column(std::move(name), {Type::Text}));
}

void check_call(const ast::Script& script, std::size_t arguments) {
  const bool explains = script.explain != ast::Explain::None;
  if ((explains || script.parameter_count > 0) && !Program::can_compile(script.statement)) {
    fail(ErrorCode::Unsupported, "only SELECT, INSERT, UPDATE and DELETE take {}",
         explains ? "EXPLAIN" : "parameters");
  }
  if (arguments != script.parameter_count) {
    fail(ErrorCode::Misuse, "the statement has {} parameter{}, but was given {} value{}",
         script.parameter_count, script.parameter_count == 1 ? "" : "s", arguments,
         arguments == 1 ? "" : "s");
  }
}

}  // namespace

void Execution::start(Session& session, std::span<const ValueView> arguments) {
  static const Columns none;
  columns_ = &none;
  rows_ = 0;
  outcome_ = {};
  work_ = {};
  session.begin_statement();
  check_call(script_, arguments.size());
  monitor_ = session.monitor();
  if (!Program::can_compile(script_.statement)) {
    if (std::optional<std::string> answer =
            run_command(script_.statement, session, monitor(), work_)) {
      static const Columns result = one_text_column("result");
      columns_ = &result;
      lines_.push_back(std::move(*answer));
    }
  } else if (script_.explain != ast::Explain::None) {
    static const Columns plan = one_text_column("plan");
    Viewpoint viewpoint = session.viewpoint();
    programs_.clear();  // Measurements add up in the operators.
    start_program(viewpoint, session, arguments);
    lines_ = running_->explain(viewpoint);
    columns_ = &plan;
  } else if (std::holds_alternative<ast::Select>(script_.statement)) {
    Viewpoint viewpoint = session.viewpoint();
    start_program(viewpoint, session, arguments);
    columns_ = &running_->columns();
    plan_ = &running_->open(viewpoint);
  } else {
    write(session, arguments);
  }
}

const query::Monitor& Execution::monitor() const {
  static const query::Monitor unwatched;
  return monitor_ ? *monitor_ : unwatched;
}

void Execution::start_program(const Viewpoint& viewpoint, const Session& session,
                              std::span<const ValueView> arguments) {
  if (running_ != nullptr) {  // An attempt that met a conflict.
    std::exchange(running_, nullptr)->finish();
  }
  const auto found = std::ranges::find_if(programs_, [&](const auto& program) {
    return program->fits(*viewpoint.metadata(), arguments, session);
  });
  if (found == programs_.end()) {
    programs_.insert(programs_.begin(),
                     std::make_unique<Program>(script_, catalog::catalog_of(viewpoint.metadata()),
                                               arguments, session));
    programs_.resize(std::min(programs_.size(), kMostPrograms));
  } else if (found != programs_.begin()) {
    std::rotate(programs_.begin(), found, found + 1);
  }
  running_ = programs_.front().get();
  running_->start(arguments, monitor());
}

void Execution::write(const Session& session, std::span<const ValueView> arguments) {
  struct Call {
    const Session& session;
    std::span<const ValueView> arguments;
  };
  // Two pointers fit in a std::function without an allocation.
  const Call call{session, arguments};
  work_ = session.write([this, &call](txn::Transaction& transaction) {
    start_program(Viewpoint(transaction), call.session, call.arguments);
    outcome_ = running_->apply(transaction);
  });
  finish();
}

const ValueView* Execution::next_line() {
  if (rows_ >= lines_.size()) {
    return nullptr;
  }
  line_ = lines_[rows_];
  return &line_;
}

void Execution::finish() noexcept {
  if (running_ != nullptr) {
    query::add(work_, running_->work());
    std::exchange(running_, nullptr)->finish();
  }
  plan_ = nullptr;
  monitor_ = nullptr;
  lines_.clear();
}

txn::Work Execution::work() const {
  txn::Work work = work_;
  if (running_ != nullptr) {
    query::add(work, running_->work());
  }
  return work;
}

Stats Execution::stats() const {
  const txn::Work done = work();
  return {rows_, outcome_.changed, done.shards.count(), done.entries_read};
}

}  // namespace ostraca::sql
