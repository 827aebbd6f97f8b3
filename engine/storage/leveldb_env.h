#pragma once

#include <leveldb/env.h>

#include <atomic>
#include <mutex>
#include <string>

#include "storage/memory_budget.h"
#include "storage/system.h"
#include "storage/threads.h"

namespace ostraca::storage {

/// What the LevelDBs of one database share.
struct ShardResources {
  ShardResources(System& system_seam, MemoryBudget& memory);

  System& system;
  MemoryBudget& budget;
  /// Table files beyond this many are opened for each read.
  std::atomic<std::ptrdiff_t> spare_descriptors;
  /// LevelDB's own pool has one thread for the whole process.
  WorkerPool compactions;
};

/// One LevelDB's view of the system, with the guards that LevelDB 1.23 needs:
///
/// - Its log is never written. The engine's log holds every commit until a flush is confirmed.
/// - After one failed write all writes fail, since LevelDB would go on after a torn record.
/// - A missing file is an I/O error, since LevelDB would report its keys as not found.
/// - Folders are synced before the MANIFEST names a file, and after CURRENT is renamed.
/// - Tables are read with `pread`, so a bad disk is an error rather than SIGBUS.
/// - It holds no descriptor but for tables, so a thousand shards fit any limit.
/// - Opened read-only, it changes no file.
class LevelDbEnv final : public leveldb::EnvWrapper {
 public:
  LevelDbEnv(ShardResources& resources, std::string folder, bool read_only);

  /// The first failed write, if any.
  leveldb::Status write_failure() const;

  leveldb::Status NewSequentialFile(const std::string& path,
                                    leveldb::SequentialFile** result) override;
  leveldb::Status NewRandomAccessFile(const std::string& path,
                                      leveldb::RandomAccessFile** result) override;
  leveldb::Status NewWritableFile(const std::string& path, leveldb::WritableFile** result) override;
  leveldb::Status NewAppendableFile(const std::string& path,
                                    leveldb::WritableFile** result) override;
  bool FileExists(const std::string& path) override;
  leveldb::Status GetChildren(const std::string& folder, std::vector<std::string>* result) override;
  leveldb::Status RemoveFile(const std::string& path) override;
  leveldb::Status CreateDir(const std::string& folder) override;
  leveldb::Status RemoveDir(const std::string& folder) override;
  leveldb::Status GetFileSize(const std::string& path, std::uint64_t* size) override;
  leveldb::Status RenameFile(const std::string& from, const std::string& to) override;
  leveldb::Status LockFile(const std::string& path, leveldb::FileLock** lock) override;
  leveldb::Status UnlockFile(leveldb::FileLock* lock) override;
  void Schedule(void (*job)(void*), void* argument) override;

 private:
  class Output;

  leveldb::Status write(const std::function<void()>& action);

  ShardResources& resources_;
  const std::string folder_;
  const bool read_only_;
  mutable std::mutex mutex_;
  leveldb::Status write_failure_;
};

}  // namespace ostraca::storage
