#include "sql/session.h"

namespace ostraca::sql {
namespace {

/// Marks, on this thread, a database whose `transact` body is running.
class InsideTransact {
 public:
  explicit InsideTransact(const Engine& engine)
      : engine_(engine), outer_(std::exchange(innermost, this)) {}
  InsideTransact(const InsideTransact&) = delete;
  InsideTransact& operator=(const InsideTransact&) = delete;
  ~InsideTransact() { innermost = outer_; }

  static bool of(const Engine& engine) {
    const InsideTransact* mark = innermost;
    while (mark != nullptr && &mark->engine_ != &engine) {
      mark = mark->outer_;
    }
    return mark != nullptr;
  }

 private:
  static inline thread_local const InsideTransact* innermost = nullptr;

  const Engine& engine_;
  const InsideTransact* outer_;
};

}  // namespace

Engine::Engine(std::string folder, const Options& options, storage::System& system)
    : read_only(options.read_only),
      store(std::move(folder), options, catalog::Catalog::decode, system),
      coordinator(store),
      jobs(coordinator) {
  if (!read_only) {
    jobs.resume_unfinished();
  }
}

void Engine::close() {
  closed = true;
  jobs.stop();
  store.close();
}

void Viewpoint::open(const query::Footprint& footprint, query::Context& context) {
  context.may_use_threads = transaction_ == nullptr;
  if (transaction_ != nullptr) {
    context.reader = transaction_->read(footprint.structures, footprint.has_totals, context.work);
  } else {
    context.reader = {std::move(snapshot_), store_.pages(), context.work};
  }
}

Session::Session(std::shared_ptr<Engine> engine, Kind kind)
    : engine_(std::move(engine)),
      kind_(kind),
      monitor_(kind == Kind::Connection ? std::make_shared<query::Monitor>() : nullptr) {}

void Session::begin_statement() const {
  engine_->check_open();
  if (ended_) {
    fail(ErrorCode::Misuse, "the {} has ended",
         kind_ == Kind::Transact ? "transaction" : "connection");
  }
  if (abandon_load_) {
    fail(ErrorCode::Misuse, "a bulk load is open in this transaction; finish it first");
  }
  if (monitor_) {
    monitor_->interrupted.store(false, std::memory_order_relaxed);
  }
}

Viewpoint Session::viewpoint() const {
  if (transaction_ != nullptr) {
    return Viewpoint(*transaction_);
  }
  return {engine_->store, snapshot_ ? snapshot_ : engine_->store.snapshot()};
}

void Session::check_may_write() const {
  if (engine_->read_only) {
    fail(ErrorCode::ReadOnly, "the database is open read-only");
  }
  if (snapshot_) {
    fail(ErrorCode::ReadOnly, "the transaction was begun READ ONLY");
  }
  check_outside_transact();
}

void Session::check_outside_transact() const {
  if (kind_ != Kind::Transact && InsideTransact::of(*engine_)) {
    fail(
        ErrorCode::Misuse,
        "inside transact, write through its Transaction, not through the Database or a Connection");
  }
}

txn::Work Session::write(const std::function<void(txn::Transaction&)>& body, bool take_gate) const {
  check_may_write();
  if (transaction_ == nullptr) {
    return txn::run_transaction(engine_->coordinator, body, take_gate);
  }
  if (take_gate) {
    transaction_->take_gate();
  }
  const txn::Transaction::Savepoint start = transaction_->savepoint();
  try {
    transaction_->work() = {};
    body(*transaction_);
    return transaction_->work();
  } catch (...) {
    transaction_->roll_back_to(start);
    throw;
  }
}

void Session::check_holds_transactions(std::string_view statement) const {
  if (kind_ == Kind::Shared) {
    fail(ErrorCode::Misuse,
         "{} needs a Connection, since threads share the Database; use connect() or transact()",
         statement);
  }
  if (kind_ == Kind::Transact) {
    fail(ErrorCode::Misuse,
         "{} cannot be used inside transact, which commits when its body returns and rolls back "
         "when it throws",
         statement);
  }
}

void Session::begin(bool read_only) {
  check_holds_transactions("BEGIN");
  if (in_transaction()) {
    fail(ErrorCode::Misuse, "BEGIN cannot nest: a transaction is already open");
  }
  if (read_only || engine_->read_only) {
    snapshot_ = engine_->store.snapshot();
  } else {
    begun_ = std::make_unique<txn::Transaction>(engine_->coordinator);
    transaction_ = begun_.get();
  }
}

std::unique_ptr<txn::Transaction> Session::take_transaction(std::string_view statement) {
  check_holds_transactions(statement);
  if (!in_transaction()) {
    fail(ErrorCode::Misuse, "{} needs a transaction, and none is open", statement);
  }
  snapshot_ = nullptr;
  transaction_ = nullptr;
  return std::move(begun_);
}

void Session::commit() {
  if (const auto transaction = take_transaction("COMMIT")) {
    transaction->commit();
  }
}

void Session::roll_back() {
  take_transaction("ROLLBACK");
}

void Session::lend(txn::Transaction& transaction, const std::function<void()>& body) {
  const InsideTransact mark(*engine_);
  const std::unique_ptr<Session, void (*)(Session*)> ender(
      this, [](Session* session) { session->end(); });
  transaction_ = &transaction;
  body();
}

void Session::end() {
  if (abandon_load_) {
    std::exchange(abandon_load_, nullptr)();
  }
  ended_ = true;
  snapshot_ = nullptr;
  transaction_ = nullptr;
  begun_ = nullptr;
}

}  // namespace ostraca::sql
