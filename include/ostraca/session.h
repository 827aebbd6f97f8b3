#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ostraca/loader.h"
#include "ostraca/result.h"
#include "ostraca/statement.h"
#include "ostraca/table.h"

namespace ostraca {

/// What a `Database`, a `Connection` and a `Transaction` can all do.
///
/// Each statement reads one snapshot, and takes effect wholly or not at all. Outside a transaction
/// it commits by itself, is retried on conflict, and is on disk when the call returns.
class Session {
 public:
  /// Runs one statement. The arguments fill its parameters and are copied.
  template <class... Values>
  Result query(std::string_view sql, const Values&... values) const {
    return run(sql, as_arguments(values...));
  }

  /// Runs here a statement that any session of the same database prepared.
  template <class... Values>
  Result query(const Statement& statement, const Values&... values) const {
    return statement.run(context().get(), as_arguments(values...));
  }

  /// As `query`, without the rows.
  template <class SqlOrStatement, class... Values>
  Outcome execute(const SqlOrStatement& statement, const Values&... values) const {
    return query(statement, values...).finish();
  }

  /// Runs the statements of a script in turn, and stops at the first error.
  void execute_script(std::string_view sql) const;

  /// Reports bad syntax now. Names and types are checked when the statement runs.
  Statement prepare(std::string_view sql) const;

  /// Throws if there is no such table or view.
  Table table(std::string_view name) const;

  /// Begins a bulk load of the named columns, or of all. The others take their defaults.
  Loader load(std::string_view table, const std::vector<std::string>& columns = {}) const;

 protected:
  explicit Session(std::shared_ptr<api::Context> context) : context_(std::move(context)) {}
  Session(Session&&) noexcept = default;
  Session& operator=(Session&&) noexcept = default;
  ~Session() = default;

  /// Throws if the session was moved away.
  const std::shared_ptr<api::Context>& context() const;

  std::shared_ptr<api::Context> context_;

 private:
  Result run(std::string_view sql, Arguments arguments) const;
};

/// The session inside `Database::transact`: serializable, across all shards, and it sees its own
/// writes. A failed statement leaves it as it was. Use it on that call's thread only.
class Transaction : public Session {
 private:
  friend class Database;
  using Session::Session;
};

/// How far a long statement has come.
struct Progress {
  std::string_view task;  ///< Such as "building index by_time".
  std::uint64_t done = 0;
  std::uint64_t total = 0;  ///< An estimate, in rows.
};

/// A session for one thread that holds BEGIN ... COMMIT. A COMMIT that conflicts fails with a
/// retryable error and ends the transaction. Destroying the connection rolls back.
class Connection : public Session {
 public:
  Connection(Connection&&) noexcept = default;
  Connection& operator=(Connection&& other) noexcept;
  ~Connection();

  bool in_transaction() const;

  /// Makes the running statement fail with `ErrorCode::Cancelled`. Safe from any thread, and from a
  /// signal handler.
  void interrupt() const noexcept;

  /// `report` is called on the statement's thread as builds, VERIFY and REINDEX advance.
  void on_progress(std::function<void(const Progress&)> report);

  /// With false, queries scan the table and use no index, view, count or pruning. The answers are
  /// the same, which is what this is for checking.
  void use_shortcuts(bool use);

 private:
  friend class Database;
  using Session::Session;
};

}  // namespace ostraca
