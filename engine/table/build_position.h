#pragma once

#include <string>

#include "table/maintainer.h"

namespace ostraca::table {

/// How far the build of an index or a view has come. It takes the shards in turn, each in key
/// order, and its target holds exactly the rows before this position.
struct BuildPosition {
  std::size_t shard = 0;
  std::string key;
  std::uint64_t rows_done = 0;
  bool stored = false;

  static BuildPosition read(const txn::Source& positions, StructureId target);
  void write(txn::Writer& writer, StructureId target) const;
  void erase(txn::Writer& writer, StructureId target) const;

  bool covers(ShardId row_shard, std::string_view row_key) const {
    return raw(row_shard) < shard || (raw(row_shard) == shard && row_key < key);
  }
};

/// Passes on to `maintainer` the changes to rows that the build has already seen. That is decided
/// at the commit, so a step of the build never makes a writer fail.
MaintainerPtr maintain_built_part(CatalogPtr catalog, const Table& table, StructureId target,
                                  MaintainerPtr maintainer);

}  // namespace ostraca::table
