#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "admin/job_runner.h"
#include "query/access.h"

namespace ostraca::sql {

/// One open database. Thread-safe.
struct Engine {
  Engine(std::string folder, const Options& options,
         storage::System& system = storage::System::native());
  void close();
  /// The store notices only when it is asked for something, which a snapshot in memory never does.
  void check_open() const {
    if (closed.load(std::memory_order_relaxed)) [[unlikely]] {
      fail(ErrorCode::Misuse, "the database is closed");
    }
  }

  const bool read_only;
  std::atomic<bool> closed = false;
  storage::Store store;
  txn::Coordinator coordinator;
  admin::JobRunner jobs;
};

/// What one statement reads: a snapshot, or a transaction with its own writes.
class Viewpoint {
 public:
  Viewpoint(storage::Store& store, storage::VersionPtr snapshot)
      : store_(store), snapshot_(std::move(snapshot)) {}
  explicit Viewpoint(txn::Transaction& transaction)
      : store_(transaction.store()), transaction_(&transaction) {}

  const std::shared_ptr<const storage::Metadata>& metadata() const {
    return transaction_ != nullptr ? transaction_->metadata() : snapshot_->metadata;
  }
  const catalog::Catalog& catalog() const {
    return static_cast<const catalog::Catalog&>(*metadata());
  }

  /// Gives the context its reader. Once only.
  void open(const query::Footprint& footprint, query::Context& context);

 private:
  storage::Store& store_;
  storage::VersionPtr snapshot_;
  txn::Transaction* transaction_ = nullptr;
};

/// Decides which transaction each statement belongs to.
class Session {
 public:
  enum class Kind {
    Shared,      ///< Holds no transaction and never changes, so threads may share it.
    Connection,  ///< Holds BEGIN ... COMMIT.
    Transact,    ///< Stands for one run of a `transact` body.
  };

  Session(std::shared_ptr<Engine> engine, Kind kind);

  const std::shared_ptr<Engine>& engine() const { return engine_; }
  /// Null if nobody can interrupt or watch the session.
  const std::shared_ptr<query::Monitor>& monitor() const { return monitor_; }
  bool shortcuts = true;

  /// Throws if the session can run no statement now.
  void begin_statement() const;
  Viewpoint viewpoint() const;

  /// Runs `body` wholly or not at all: in the open transaction, or else in one of its own, again
  /// after a conflict. With `take_gate`, other writers wait. Returns what the writing cost.
  txn::Work write(const std::function<void(txn::Transaction&)>& body, bool take_gate = false) const;
  void check_may_write() const;
  void check_outside_transact() const;

  bool in_transaction() const { return transaction_ != nullptr || snapshot_ != nullptr; }
  /// Null unless a transaction that can write is open.
  txn::Transaction* transaction() const { return transaction_; }
  void begin(bool read_only);
  void commit();
  void roll_back();

  /// Runs `body` with this session standing for `transaction`. The session ends with it.
  void lend(txn::Transaction& transaction, const std::function<void()>& body);
  /// Rolls back, and refuses every later statement.
  void end();

  /// A bulk load that is part of the open transaction keeps statements out. `abandon` is called if
  /// the session ends first.
  void set_load(std::function<void()> abandon) { abandon_load_ = std::move(abandon); }

 private:
  void check_holds_transactions(std::string_view statement) const;
  std::unique_ptr<txn::Transaction> take_transaction(std::string_view statement);

  const std::shared_ptr<Engine> engine_;
  const Kind kind_;
  const std::shared_ptr<query::Monitor> monitor_;
  std::unique_ptr<txn::Transaction> begun_;
  txn::Transaction* transaction_ = nullptr;
  storage::VersionPtr snapshot_;  ///< Of a read-only transaction.
  std::function<void()> abandon_load_;
  bool ended_ = false;
};

}  // namespace ostraca::sql
