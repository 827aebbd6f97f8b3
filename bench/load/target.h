#pragma once

#include <optional>
#include <string>
#include <vector>

#include "load/options.h"
#include "load/statement_file.h"
#include "ostraca/ostraca.h"
#include "run/files.h"

namespace ostraca::bench::load {

/// The user's file, or else a shop's reads and writes on the generated orders.
std::vector<WrittenStatement> statements_for(const LoadOptions& options);

/// The user's database, read-only unless writes are allowed, or a new one that is removed again.
class TargetDatabase {
 public:
  explicit TargetDatabase(const LoadOptions& options);

  const Database& database() const { return database_; }

 private:
  Database open(const LoadOptions& options);

  std::optional<WorkFolder> scratch_;
  Database database_;
};

}  // namespace ostraca::bench::load
