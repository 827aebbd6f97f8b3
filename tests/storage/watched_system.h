#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>

#include "ostraca/error.h"
#include "storage/system.h"

namespace ostraca::test {

/// Real files behind a hook that can count, hold up or refuse each step. Syncs never reach the
/// disk; instead they are remembered, so that a power cut can lose all that was not synced.
class WatchedSystem final : public storage::System {
 public:
  enum class Step { Read, Create, Write, Sync, SyncFolder, Rename, Remove };
  using Hook = std::function<void(Step, const std::string& path)>;

  /// Called before each step, on the thread that takes it.
  void watch(Hook hook) {
    const std::lock_guard lock(mutex_);
    hook_ = std::move(hook);
  }

  [[noreturn]] static void refuse(const std::string& path) {
    throw Error(ErrorCode::Io, "cannot use " + path + ": the disk is broken");
  }

  /// As a full disk would, or as if the process were gone.
  void refuse_changes() {
    watch([](Step step, const std::string& path) {
      if (step != Step::Read) {
        refuse(path);
      }
    });
  }

  /// Leaves only the names and bytes that were synced. No file may be open.
  void cut_power() {
    for (const auto& [path, file] : names_) {
      std::filesystem::remove(path);
    }
    names_ = synced_names_;
    for (const auto& [path, synced] : names_) {
      native().open(path, storage::OpenMode::Replace)->write(0, *synced);
    }
  }

  std::unique_ptr<storage::File> open(const std::string& path, storage::OpenMode mode) override {
    const bool reads = mode == storage::OpenMode::Read;
    before(reads ? Step::Read : Step::Create, path);
    auto file = native().open(path, mode);
    const std::lock_guard lock(mutex_);
    if (!reads && mode != storage::OpenMode::Scratch && !names_.contains(path)) {
      names_[path] = std::make_shared<std::string>();
    }
    return std::make_unique<WatchedFile>(*this, path, std::move(file));
  }

  void remove(const std::string& path) override {
    before(Step::Remove, path);
    const std::lock_guard lock(mutex_);
    native().remove(path);
    names_.erase(path);
  }

  void rename(const std::string& from, const std::string& to) override {
    before(Step::Rename, to);
    const std::lock_guard lock(mutex_);
    native().rename(from, to);
    names_[to] = names_.at(from);
    names_.erase(from);
  }

  void create_folder(const std::string& path) override {
    if (!is_folder(path)) {
      before(Step::Create, path);
      std::filesystem::create_directories(path);
    }
  }

  void sync_folder(const std::string& path) override {
    before(Step::SyncFolder, path);
    const std::lock_guard lock(mutex_);
    const std::string inside = path + "/";
    const auto is_child = [&](const auto& file) {
      return file.first.find('/', inside.size()) == std::string::npos;
    };
    for (auto file = synced_names_.lower_bound(inside);
         file != synced_names_.end() && file->first.starts_with(inside);) {
      file = is_child(*file) ? synced_names_.erase(file) : std::next(file);
    }
    for (auto file = names_.lower_bound(inside);
         file != names_.end() && file->first.starts_with(inside); ++file) {
      if (is_child(*file)) {
        synced_names_.insert(*file);
      }
    }
  }

  bool exists(const std::string& path) override { return native().exists(path); }
  bool is_folder(const std::string& path) override { return native().is_folder(path); }
  std::vector<std::string> list(const std::string& folder) override {
    return native().list(folder);
  }
  std::unique_ptr<storage::File> try_lock(const std::string& folder, bool shared) override {
    return native().try_lock(folder, shared);
  }
  Timestamp now() override { return native().now(); }
  std::uint64_t random() override { return native().random(); }
  std::size_t usable_memory() override { return native().usable_memory(); }
  std::size_t descriptor_limit() override { return native().descriptor_limit(); }

 private:
  class WatchedFile final : public storage::File {
   public:
    WatchedFile(WatchedSystem& system, std::string path, std::unique_ptr<File> file)
        : system_(system), path_(std::move(path)), file_(std::move(file)) {}

    std::size_t read(std::uint64_t offset, std::span<char> into) const override {
      system_.before(Step::Read, path_);
      return file_->read(offset, into);
    }

    // A refused write is a short one, as on a disk that fills up.
    void write(std::uint64_t offset, std::string_view bytes) override {
      const std::size_t unit = bytes.size() % storage::kBlockBytes == 0 ? storage::kBlockBytes : 1;
      const std::size_t half = bytes.size() / unit / 2 * unit;
      file_->write(offset, bytes.substr(0, half));
      system_.before(Step::Write, path_);
      file_->write(offset + half, bytes.substr(half));
    }

    void sync() override {
      system_.before(Step::Sync, path_);
      std::string bytes = native().open(path_, storage::OpenMode::Read)->read_all();
      const std::lock_guard lock(system_.mutex_);
      *system_.names_.at(path_) = std::move(bytes);
    }

    std::uint64_t size() const override { return file_->size(); }

   private:
    WatchedSystem& system_;
    const std::string path_;
    const std::unique_ptr<File> file_;
  };

  /// By path, the bytes of each file as of its last sync.
  using Names = std::map<std::string, std::shared_ptr<std::string>>;

  void before(Step step, const std::string& path) {
    std::unique_lock lock(mutex_);
    if (const Hook hook = hook_) {
      lock.unlock();
      hook(step, path);
    }
  }

  std::mutex mutex_;
  Hook hook_;
  Names names_;
  Names synced_names_;
};

}  // namespace ostraca::test
