#include "storage/system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>

#include "types/fail.h"

namespace ostraca::storage {
namespace {

[[noreturn]] void fail_io(std::string_view action, const std::string& path, int number = errno) {
  fail(ErrorCode::Io, "cannot {} {}: {}", action, path, std::generic_category().message(number));
}

template <class Call>
auto retry_interrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) {
    result = call();
  }
  return result;
}

class NativeFile final : public File {
 public:
  NativeFile(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {
    if (descriptor < 0) {
      fail_io("open", path_);
    }
  }
  NativeFile(const NativeFile&) = delete;
  NativeFile& operator=(const NativeFile&) = delete;
  ~NativeFile() override { ::close(descriptor_); }

  int descriptor() const { return descriptor_; }

  std::size_t read(std::uint64_t offset, std::span<char> into) const override {
    std::size_t done = 0;
    while (done < into.size()) {
      const ssize_t count = retry_interrupted([&] {
        return ::pread(descriptor_, into.data() + done, into.size() - done,
                       static_cast<off_t>(offset + done));
      });
      if (count < 0) {
        fail_io("read", path_);
      }
      if (count == 0) {
        break;
      }
      done += count;
    }
    return done;
  }

  void write(std::uint64_t offset, std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = retry_interrupted([&] {
        return ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
      });
      if (count < 0) {
        fail_io("write", path_);
      }
      offset += count;
      bytes.remove_prefix(count);
    }
  }

  void sync() override {
    if (::fdatasync(descriptor_) != 0) {
      fail_io("sync", path_);
    }
  }

  std::uint64_t size() const override {
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0) {
      fail_io("measure", path_);
    }
    return status.st_size;
  }

 private:
  int descriptor_;
  std::string path_;
};

std::unique_ptr<NativeFile> open_with(const std::string& path, int flags) {
  return std::make_unique<NativeFile>(::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR),
                                      path);
}

class NativeSystem final : public System {
 public:
  std::unique_ptr<File> open(const std::string& path, OpenMode mode) override {
    if (mode == OpenMode::Scratch) {
      std::string name = path + "/scratch-XXXXXX";
      auto file = std::make_unique<NativeFile>(::mkostemp(name.data(), O_CLOEXEC), path);
      remove(name);
      return file;
    }
    const int truncate = mode == OpenMode::Replace ? O_TRUNC : 0;
    auto file = open_with(path, mode == OpenMode::Read ? O_RDONLY : O_RDWR | O_CREAT | truncate);
    if (mode == OpenMode::Unbuffered) {
      // Only a matter of speed, so a file system may refuse it.
      ::fcntl(file->descriptor(), F_SETFL, O_DIRECT);
    }
    return file;
  }

  bool exists(const std::string& path) override { return kind_of(path) != 0; }
  bool is_folder(const std::string& path) override { return kind_of(path) == S_IFDIR; }

  std::vector<std::string> list(const std::string& folder) override {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      names.push_back(entry->path().filename());
    }
    if (error) {
      fail_io("list", folder, error.value());
    }
    return names;
  }

  void remove(const std::string& path) override {
    if (::remove(path.c_str()) != 0) {
      fail_io("remove", path);
    }
  }

  void rename(const std::string& from, const std::string& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) {
      fail_io("rename", from);
    }
  }

  void create_folder(const std::string& path) override {
    if (is_folder(path)) {
      return;
    }
    const std::filesystem::path above = std::filesystem::path(path).parent_path();
    const std::string parent = above.empty() ? "." : above.string();
    create_folder(parent);
    if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
      fail_io("create", path);
    }
    sync_folder(parent);
  }

  void sync_folder(const std::string& path) override {
    const auto folder = open_with(path, O_RDONLY | O_DIRECTORY);
    if (::fsync(folder->descriptor()) != 0) {
      fail_io("sync", path);
    }
  }

  std::unique_ptr<File> try_lock(const std::string& folder, bool shared) override {
    auto file = open_with(folder, O_RDONLY | O_DIRECTORY);
    if (::flock(file->descriptor(), (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) {
      return file;
    }
    if (errno != EWOULDBLOCK) {
      fail_io("lock", folder);
    }
    return nullptr;
  }

  Timestamp now() override {
    return std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now());
  }

  std::uint64_t random() override {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>()(device);
  }

  std::size_t usable_memory() override {
    auto bytes = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    for (const char* path :
         {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
      if (std::size_t limit = 0; std::ifstream(path) >> limit) {
        bytes = std::min(bytes, limit);
      }
    }
    return bytes;
  }

  std::size_t descriptor_limit() override {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
  }

 private:
  static mode_t kind_of(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 && errno != ENOENT && errno != ENOTDIR) {
      fail_io("look up", path);
    }
    return status.st_mode & S_IFMT;
  }
};

}  // namespace

std::string File::read_all() const {
  std::string bytes(size(), '\0');
  bytes.resize(read(0, bytes));
  return bytes;
}

System& System::native() {
  // Never destroyed, so that a database in a static variable can still close.
  static System* const system = new NativeSystem();
  return *system;
}

}  // namespace ostraca::storage
