#pragma once

#include <cstddef>

namespace ostraca {

/// What `Database::open` does when the folder is missing or empty.
enum class Create {
  Now,           ///< Creates the database.
  OnFirstWrite,  ///< Behaves as an empty database, and creates it with the first commit.
  Never,         ///< Fails with `ErrorCode::NotADatabase`.
};

struct Options {
  /// The shards of a new database, 1 to 1024. An existing database keeps its own.
  int shards = 8;

  /// One budget in bytes for all caches and buffers, at least 8 MiB, taken only as needed.
  /// Zero means a quarter of the memory that the process may use.
  std::size_t memory = 0;

  /// Refuses every write and never creates or changes a file. Readers can share a database.
  bool read_only = false;

  Create create = Create::Now;
};

}  // namespace ostraca
