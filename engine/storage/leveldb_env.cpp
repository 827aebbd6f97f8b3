#include "storage/leveldb_env.h"

#include <algorithm>

namespace ostraca::storage {
namespace {

using leveldb::Status;

// LevelDB is not exception-safe, so nothing may be thrown through it.
template <class Action>
Status attempt(const Action& action) {
  try {
    action();
    return Status::OK();
  } catch (const std::exception& error) {
    return Status::IOError(error.what());
  }
}

bool is_table(const std::string& path) {
  return path.ends_with(".ldb");
}

class SequentialInput final : public leveldb::SequentialFile {
 public:
  explicit SequentialInput(std::unique_ptr<File> file) : file_(std::move(file)) {}

  Status Read(std::size_t count, leveldb::Slice* result, char* scratch) override {
    return attempt([&] {
      *result = leveldb::Slice(scratch, file_->read(offset_, {scratch, count}));
      offset_ += result->size();
    });
  }

  Status Skip(std::uint64_t count) override {
    offset_ += count;
    return Status::OK();
  }

 private:
  std::unique_ptr<File> file_;
  std::uint64_t offset_ = 0;
};

class TableInput final : public leveldb::RandomAccessFile {
 public:
  TableInput(ShardResources& resources, std::string path)
      : resources_(resources),
        path_(std::move(path)),
        file_(resources.system.open(path_, OpenMode::Read)),
        index_charge_(resources.budget) {
    // LevelDB keeps an open table's index in memory: about 30 bytes for each page.
    constexpr std::uint64_t kFileBytesPerIndexByte = 100;
    index_charge_.set_quietly(file_->size() / kFileBytesPerIndexByte);
    if (--resources_.spare_descriptors < 0) {
      file_.reset();
      ++resources_.spare_descriptors;
    }
  }

  ~TableInput() override { resources_.spare_descriptors += file_ ? 1 : 0; }

  Status Read(std::uint64_t offset, std::size_t count, leveldb::Slice* result,
              char* scratch) const override {
    return attempt([&] {
      const auto borrowed = file_ ? nullptr : resources_.system.open(path_, OpenMode::Read);
      *result = leveldb::Slice(scratch, (file_ ? file_ : borrowed)->read(offset, {scratch, count}));
    });
  }

 private:
  ShardResources& resources_;
  std::string path_;
  std::unique_ptr<File> file_;
  Charge index_charge_;
};

class DiscardedOutput final : public leveldb::WritableFile {
 public:
  Status Append(const leveldb::Slice& /*data*/) override { return Status::OK(); }
  Status Close() override { return Status::OK(); }
  Status Flush() override { return Status::OK(); }
  Status Sync() override { return Status::OK(); }
};

}  // namespace

/// Collects appends, and opens the file only to write them out.
class LevelDbEnv::Output final : public leveldb::WritableFile {
 public:
  Output(LevelDbEnv& env, std::string path) : env_(env), path_(std::move(path)) {}

  Status Append(const leveldb::Slice& data) override {
    constexpr std::size_t kWriteBytes = 128 << 10;
    const Status appended = attempt([&] { pending_.append(data.data(), data.size()); });
    return appended.ok() && pending_.size() >= kWriteBytes ? drain(false) : appended;
  }

  // LevelDB flushes after each block, but reads a file back only once it is closed.
  Status Flush() override { return Status::OK(); }
  Status Sync() override { return drain(true); }
  Status Close() override { return pending_.empty() ? env_.write_failure() : drain(false); }

 private:
  Status drain(bool sync) {
    return env_.write([&] {
      System& system = env_.resources_.system;
      const auto file = system.open(path_, written_ == 0 ? OpenMode::Replace : OpenMode::Write);
      if (sync && !is_table(path_)) {
        system.sync_folder(env_.folder_);
      }
      file->write(written_, pending_);
      written_ += pending_.size();
      pending_.clear();
      if (sync) {
        file->sync();
      }
    });
  }

  LevelDbEnv& env_;
  std::string path_;
  std::string pending_;
  std::uint64_t written_ = 0;
};

ShardResources::ShardResources(System& system_seam, MemoryBudget& memory)
    : system(system_seam),
      budget(memory),
      spare_descriptors(static_cast<std::ptrdiff_t>(
          std::min<std::size_t>(system.descriptor_limit() / 4, 1 << 20))),
      compactions(2 * core_count()) {}

LevelDbEnv::LevelDbEnv(ShardResources& resources, std::string folder, bool read_only)
    : EnvWrapper(Env::Default()),
      resources_(resources),
      folder_(std::move(folder)),
      read_only_(read_only) {}

Status LevelDbEnv::write_failure() const {
  const std::lock_guard lock(mutex_);
  return write_failure_;
}

Status LevelDbEnv::write(const std::function<void()>& action) {
  if (read_only_ || !write_failure().ok()) {
    return write_failure();
  }
  Status status = attempt(action);
  if (!status.ok()) {
    const std::lock_guard lock(mutex_);
    write_failure_ = status;
  }
  return status;
}

Status LevelDbEnv::NewSequentialFile(const std::string& path, leveldb::SequentialFile** result) {
  return attempt(
      [&] { *result = new SequentialInput(resources_.system.open(path, OpenMode::Read)); });
}

Status LevelDbEnv::NewRandomAccessFile(const std::string& path,
                                       leveldb::RandomAccessFile** result) {
  return attempt([&] { *result = new TableInput(resources_, path); });
}

Status LevelDbEnv::NewWritableFile(const std::string& path, leveldb::WritableFile** result) {
  if (read_only_ && is_table(path)) {
    return Status::NotSupported("compaction of a read-only shard");
  }
  return attempt([&] {
    if (read_only_ || path.ends_with(".log")) {
      *result = new DiscardedOutput();
    } else {
      *result = new Output(*this, path);
    }
  });
}

Status LevelDbEnv::NewAppendableFile(const std::string& path, leveldb::WritableFile** /*result*/) {
  return Status::NotSupported("appending to", path);
}

bool LevelDbEnv::FileExists(const std::string& path) {
  bool exists = true;  // In doubt, let the open that follows report the cause.
  attempt([&] { exists = resources_.system.exists(path); });
  return exists;
}

Status LevelDbEnv::GetChildren(const std::string& folder, std::vector<std::string>* result) {
  return attempt([&] { *result = resources_.system.list(folder); });
}

Status LevelDbEnv::RemoveFile(const std::string& path) {
  return write([&] {
    if (resources_.system.exists(path)) {
      resources_.system.remove(path);
    }
  });
}

// The shard creates its folder itself, so that opening a lost one leaves no trace.
Status LevelDbEnv::CreateDir(const std::string& /*folder*/) {
  return Status::OK();
}

Status LevelDbEnv::RemoveDir(const std::string& folder) {
  return RemoveFile(folder);
}

Status LevelDbEnv::GetFileSize(const std::string& path, std::uint64_t* size) {
  return attempt([&] { *size = resources_.system.open(path, OpenMode::Read)->size(); });
}

Status LevelDbEnv::RenameFile(const std::string& from, const std::string& to) {
  return write([&] {
    resources_.system.rename(from, to);
    resources_.system.sync_folder(folder_);
  });
}

// One lock covers the whole database.
Status LevelDbEnv::LockFile(const std::string& /*path*/, leveldb::FileLock** lock) {
  return attempt([&] { *lock = new leveldb::FileLock(); });
}

Status LevelDbEnv::UnlockFile(leveldb::FileLock* lock) {
  delete lock;
  return Status::OK();
}

void LevelDbEnv::Schedule(void (*job)(void*), void* argument) {
  resources_.compactions.submit([job, argument] { job(argument); });
}

}  // namespace ostraca::storage
