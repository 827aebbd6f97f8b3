#pragma once

#include <random>

#include "storage/scratch_database.h"

// What a structure should hold, and random reads that compare a snapshot with it.

namespace ostraca::test {

/// Keys begin with one of this many one-byte prefixes, and the rest of each key is unique.
inline constexpr char kKeyGroups = 3;

struct Dice {
  std::mt19937_64 engine;

  std::size_t below(std::size_t limit) { return engine() % limit; }
  bool one_in(std::size_t chances) { return below(chances) == 0; }
  /// Bytes that do not compress.
  std::string bytes(std::size_t size);
};

/// Numbered keys with values that do not compress.
Entries noise(std::int64_t count, std::size_t value_bytes, std::uint64_t seed = 0);

ShardId shard_of(std::string_view key, std::size_t shards);

/// Checks gets, counts, cursors and merges of one structure, near its keys and between them.
void check_reads(const txn::Reader& reader, StructureId id, const Entries& expected, Dice& dice);

}  // namespace ostraca::test
