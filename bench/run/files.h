#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>

// Each function covers all files below a folder, and skips those that vanish meanwhile.

namespace ostraca::bench {

/// The space that is allocated, which for sparse and preallocated files is not their length.
std::uint64_t disk_bytes(const std::filesystem::path& folder);

/// The space of the files that a process has deleted but holds open, as sorts do with theirs.
std::uint64_t unlinked_bytes(pid_t process);

/// Links the table files of LevelDB and RocksDB, which never change, and copies the rest.
void clone_files(const std::filesystem::path& folder, const std::filesystem::path& clone);
void sync_files(const std::filesystem::path& folder);
/// Reads the files into the system's page cache.
void warm_files(const std::filesystem::path& folder);
/// Drops the files from the system's page cache.
void evict_files(const std::filesystem::path& folder);

/// The median time to overwrite one block and sync it, by the faster of direct and cached writes.
double bare_sync_seconds(const std::filesystem::path& folder);

/// A new folder that is removed with this object.
class WorkFolder {
 public:
  explicit WorkFolder(const std::filesystem::path& parent);
  WorkFolder(const WorkFolder&) = delete;
  ~WorkFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ostraca::bench
