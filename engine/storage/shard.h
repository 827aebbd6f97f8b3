#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace ostraca::storage {

struct ShardResources;

/// A shard's pages are numbered from 1 in the order they are written, and never change.
using PageNumber = std::uint64_t;

/// The seam to the store under a shard: numbered, immutable values. Any thread may read; one at a
/// time may call the rest.
class Shard {
 public:
  virtual ~Shard() = default;

  /// False when the page is absent. The caller checks the bytes.
  virtual bool get(PageNumber number, std::string& bytes) = 0;

  /// The highest number present, or 0.
  virtual PageNumber last_page() = 0;

  /// Numbers ascend. A page is readable and durable after the next `flush`.
  virtual void put(PageNumber number, std::string_view bytes) = 0;
  virtual void flush() = 0;

  /// Removes pages, given in ascending order, and returns their space to the file system.
  virtual void erase(std::span<const PageNumber> numbers) = 0;
};

enum class ShardAccess {
  Read,  ///< Changes no file, so it needs no sync and works on a full disk.
  Write,
  Create,  ///< As Write, but a missing shard is no error.
};

std::unique_ptr<Shard> open_leveldb_shard(ShardResources& resources, const std::string& folder,
                                          ShardAccess access);

}  // namespace ostraca::storage
