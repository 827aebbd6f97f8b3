#pragma once

#include <memory>
#include <string>
#include <vector>

#include "storage/partition_map.h"
#include "storage/tree.h"
#include "storage/write_buffer.h"

namespace ostraca::storage {

/// What storage needs to know of the catalog, which it keeps and versions with the data.
class Metadata {
 public:
  virtual ~Metadata() = default;

  virtual std::string encode() const = 0;
  /// False for an ID that is yet to be given to a structure.
  virtual bool is_allotted(StructureId id) const = 0;
  /// A checkpoint frees the structures that are dropped.
  virtual bool is_dropped(StructureId id) const = 0;
};

/// The trees on disk after one checkpoint. Their pages are kept as long as this object is.
struct Generation {
  PartitionMap<TreeRoot> roots;
  std::vector<PageRef> stamps;  ///< The last page in use of each shard.
};

struct BufferLayer {
  std::shared_ptr<WriteBuffer> memory;
  PartitionMap<BufferTree> trees;
};

/// The whole database at one commit, across all shards: three immutable layers, newest first.
struct Version {
  CommitNumber commit{};
  std::shared_ptr<const Metadata> metadata;
  BufferLayer active;
  std::shared_ptr<const BufferLayer> frozen;  ///< On its way to disk, if there is one.
  std::shared_ptr<const Generation> generation;

  bool holds_dropped_structure() const {
    return std::ranges::any_of(generation->roots, [this](const auto& structure) {
      return metadata->is_dropped(structure.id);
    });
  }
};

using VersionPtr = std::shared_ptr<const Version>;

}  // namespace ostraca::storage
