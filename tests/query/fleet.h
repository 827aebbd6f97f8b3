#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ostraca/ostraca.h"

// Two tables of over half a million rows on 8 shards, loaded once for all the tests here:
//
//   readings  a composite key, hashed on its first column; 2,000 devices with 270 rows each
//   messages  gene IDs; 5,000 mailboxes

namespace ostraca::test::fleet {

const Database& database();

/// The most that a query may cost.
struct Pin {
  std::string sql;
  std::uint64_t entries = 0;
  std::size_t shards = 8;
  std::string structure = {};  ///< An index or a view that EXPLAIN must name.
  /// It starts at an end of an index whose entries were deleted. Until the checkpoint each shard
  /// leaps over those by its counts, which only the general limit bounds.
  bool leaps = false;
};

/// Makes fresh updates and deletes, then checks each query's cost, and its answer against that of a
/// scan. It does so with the changes in the write buffer, and again after a checkpoint.
void check(const std::vector<Pin>& pins);

}  // namespace ostraca::test::fleet
