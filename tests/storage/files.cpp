#include "storage/files.h"

#include <algorithm>

#include "storage/system.h"

namespace ostraca::test {

namespace fs = std::filesystem;
using storage::OpenMode;
using storage::System;

std::vector<Path> files_in(const Path& folder, std::string_view part) {
  std::vector<Path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() &&
        entry.path().filename().string().find(part) != std::string::npos) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::uintmax_t bytes_in(const Path& folder, std::string_view part) {
  std::uintmax_t bytes = 0;
  for (const Path& file : files_in(folder, part)) {
    std::error_code removed_meanwhile;
    const std::uintmax_t size = fs::file_size(file, removed_meanwhile);
    bytes += removed_meanwhile ? 0 : size;
  }
  return bytes;
}

std::string read_file(const Path& path) {
  return System::native().open(path, OpenMode::Read)->read_all();
}

void write_file(const Path& path, std::string_view bytes) {
  System::native().open(path, OpenMode::Replace)->write(0, bytes);
}

void flip_bit(const Path& path, std::size_t offset, int bit) {
  const auto file = System::native().open(path, OpenMode::Write);
  char byte = 0;
  file->read(offset, {&byte, 1});
  byte = static_cast<char>(byte ^ 1 << bit);
  file->write(offset, {&byte, 1});
}

std::map<Path, std::string> fingerprint(const Path& folder) {
  const auto changed_at = [](const Path& path) {
    return std::to_string(fs::last_write_time(path).time_since_epoch().count());
  };
  std::map<Path, std::string> prints{{folder, changed_at(folder)}};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    prints[entry] = changed_at(entry) + (entry.is_regular_file() ? read_file(entry) : "");
  }
  return prints;
}

void replace_folder(const Path& folder, const Path& with) {
  fs::remove_all(folder);
  fs::copy(with, folder, fs::copy_options::recursive);
}

}  // namespace ostraca::test
