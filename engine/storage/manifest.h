#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/commit_log.h"
#include "storage/commit_record.h"
#include "storage/version.h"

namespace ostraca::storage {

/// The one file that says what the database is as of its last checkpoint. It lives outside the
/// shards and is replaced atomically, which is what makes a checkpoint atomic across them.
struct Manifest {
  std::uint64_t database = 0;  ///< A random identity.
  CommitNumber commit{};
  SegmentNumber first_segment = 1;  ///< Later commits are in the log from here on.
  std::string metadata;
  SequenceValues sequences;
  Generation generation;
  std::vector<PageLedger> ledgers;

  /// Nothing if the folder holds no database yet. Throws if it holds anything else.
  static std::optional<Manifest> read(System& system, const std::string& folder);
  void write(System& system, const std::string& folder) const;
};

}  // namespace ostraca::storage
