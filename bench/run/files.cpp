#include "run/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <string>
#include <system_error>
#include <vector>

#include "run/clock.h"
#include "run/histogram.h"

namespace ostraca::bench {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded, const std::string& action) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(), "cannot " + action);
  }
}

class File {
 public:
  File(const fs::path& path, int flags) : descriptor_(::open(path.c_str(), flags, 0644)) {}
  File(const File&) = delete;
  ~File() {
    if (is_open()) {
      ::close(descriptor_);
    }
  }

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

template <class Visit>
void for_each_path(const fs::path& folder, const Visit& visit) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    visit(entry->path());
  }
}

template <class Visit>
void for_each_file(const fs::path& folder, const Visit& visit) {
  for_each_path(folder, [&](const fs::path& path) {
    if (const File file(path, O_RDONLY); file.is_open()) {
      visit(file.descriptor());
    }
  });
}

std::uint64_t allocated_bytes(const fs::path& folder, bool linked) {
  std::uint64_t bytes = 0;
  for_each_path(folder, [&](const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
        (status.st_nlink > 0) == linked) {
      bytes += status.st_blocks * 512;
    }
  });
  return bytes;
}

double median_sync_seconds(const File& file) {
  constexpr int kBlocks = 64;
  alignas(4096) std::array<char, 4096> block{};
  Histogram latencies;
  // The first pass allocates the blocks.
  for (int write = 0; write < 4 * kBlocks; ++write) {
    block.fill(static_cast<char>(write));
    const auto offset = static_cast<off_t>(write % kBlocks * block.size());
    const Clock::time_point start = Clock::now();
    require(::pwrite(file.descriptor(), block.data(), block.size(), offset) > 0 &&
                ::fdatasync(file.descriptor()) == 0,
            "write to the data folder");
    if (write >= kBlocks) {
      latencies.add(Clock::now() - start);
    }
  }
  return latencies.quantile(0.5);
}

}  // namespace

std::uint64_t disk_bytes(const fs::path& folder) {
  return allocated_bytes(folder, true);
}

std::uint64_t unlinked_bytes(pid_t process) {
  return allocated_bytes("/proc/" + std::to_string(process) + "/fd", false);
}

void clone_files(const fs::path& folder, const fs::path& clone) {
  fs::create_directory(clone);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (entry.is_directory()) {
      clone_files(path, clone / path.filename());
    } else if (path.extension() == ".ldb" || path.extension() == ".sst") {
      fs::create_hard_link(path, clone / path.filename());
    } else {
      fs::copy_file(path, clone / path.filename());
    }
  }
}

void sync_files(const fs::path& folder) {
  for_each_file(folder, [&](int file) { require(::fsync(file) == 0, "sync " + folder.string()); });
}

void warm_files(const fs::path& folder) {
  std::vector<char> buffer(256 << 10);
  for_each_file(folder, [&](int file) {
    while (::read(file, buffer.data(), buffer.size()) > 0) {
    }
  });
}

void evict_files(const fs::path& folder) {
  sync_files(folder);
  for_each_file(folder, [](int file) { ::posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED); });
}

double bare_sync_seconds(const fs::path& folder) {
  const fs::path path = folder / "bare-sync";
  const double cached = median_sync_seconds(File(path, O_WRONLY | O_CREAT));
  const File direct(path, O_WRONLY | O_DIRECT);
  return direct.is_open() ? std::min(cached, median_sync_seconds(direct)) : cached;
}

WorkFolder::WorkFolder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string name = fs::absolute(parent) / "ostraca-bench-XXXXXX";
  require(::mkdtemp(name.data()) != nullptr, "make a folder in " + parent.string());
  path_ = name;
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace ostraca::bench
