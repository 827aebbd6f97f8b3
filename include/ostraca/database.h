#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <type_traits>

#include "ostraca/options.h"
#include "ostraca/session.h"

namespace ostraca {

/// Such as "0.1.0".
std::string_view version();

/// An open database folder, which one process at a time may write. Share it between threads.
///
/// Statements, results, tables and connections may outlive it; they then throw `Misuse`.
class Database : public Session {
 public:
  static Database open(const std::filesystem::path& folder, const Options& options = {});

  Database(Database&&) noexcept = default;
  Database& operator=(Database&& other) noexcept;
  /// Closes, ignoring errors: every commit is already on disk.
  ~Database();

  /// Writes a checkpoint, so that the next open replays nothing, and releases the folder.
  void close();

  int shard_count() const;

  Connection connect() const;

  /// Calls `body(Transaction&)`, commits, and returns what it returned. An exception rolls back and
  /// passes through. After a conflict `body` runs again, so it should have no other effects; after
  /// a few it runs with all other writers waiting, so it always finishes.
  ///
  /// Inside `body`, this thread may write only through the transaction.
  template <class Body>
  auto transact(Body&& body) const {
    using Returned = std::decay_t<std::invoke_result_t<Body&, Transaction&>>;
    if constexpr (std::is_void_v<Returned>) {
      run_transaction(std::ref(body));
    } else {
      std::optional<Returned> returned;
      run_transaction([&](Transaction& transaction) { returned.emplace(body(transaction)); });
      return std::move(*returned);
    }
  }

 private:
  using Session::Session;
  void run_transaction(const std::function<void(Transaction&)>& body) const;
};

}  // namespace ostraca
