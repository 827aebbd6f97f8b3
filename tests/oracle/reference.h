#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "oracle/answer.h"

struct sqlite3;

namespace ostraca::oracle {

/// SQLite in memory, whose answers count as right. Its errors become a `Mismatch`.
class Reference {
 public:
  Reference();

  void execute(const std::string& statements);

  /// Runs all of the statements or, if they break a constraint, none. Returns the rows that the
  /// last one changed.
  std::optional<std::uint64_t> try_write(const std::string& statements);

  Answer query(const std::string& sql);

 private:
  [[noreturn]] void fail(const std::string& sql) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace ostraca::oracle
