#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ostraca/value.h"

namespace ostraca::storage {

/// An open file. Reads are safe from many threads. Failures throw `Io` errors that name the path.
class File {
 public:
  virtual ~File() = default;

  /// Returns fewer bytes than asked for only at the end of the file.
  virtual std::size_t read(std::uint64_t offset, std::span<char> into) const = 0;
  virtual void write(std::uint64_t offset, std::string_view bytes) = 0;
  virtual void sync() = 0;
  virtual std::uint64_t size() const = 0;

  std::string read_all() const;
};

enum class OpenMode {
  Read,
  Write,       ///< Creates the file if it is missing.
  Replace,     ///< As Write, but starts empty.
  Unbuffered,  ///< As Write, past the page cache: offsets, sizes and addresses are whole blocks.
  Scratch,     ///< The path is a folder; the file has no name and vanishes when closed.
};

inline constexpr std::size_t kBlockBytes = 4096;

/// The one seam to the operating system, under both the engine and LevelDB. Thread-safe.
class System {
 public:
  virtual ~System() = default;

  /// The real one. What it creates is private to the owner.
  static System& native();

  virtual std::unique_ptr<File> open(const std::string& path, OpenMode mode) = 0;
  virtual bool exists(const std::string& path) = 0;
  virtual bool is_folder(const std::string& path) = 0;
  virtual std::vector<std::string> list(const std::string& folder) = 0;
  virtual void remove(const std::string& path) = 0;
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// Creates the folder and its missing parents, durably.
  virtual void create_folder(const std::string& path) = 0;
  virtual void sync_folder(const std::string& path) = 0;
  /// Null when someone else holds the lock, which lasts until the file is closed.
  virtual std::unique_ptr<File> try_lock(const std::string& folder, bool shared) = 0;

  virtual Timestamp now() = 0;
  virtual std::uint64_t random() = 0;
  virtual std::size_t usable_memory() = 0;
  virtual std::size_t descriptor_limit() = 0;
};

}  // namespace ostraca::storage
