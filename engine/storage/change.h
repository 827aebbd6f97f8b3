#pragma once

#include <cstdint>
#include <new>
#include <string_view>

#include "types/arena.h"
#include "types/ids.h"

namespace ostraca::storage {

/// The writer always knows whether its key was there, which keeps every count exact without a read.
enum class ChangeKind : std::uint8_t { Erase, Replace, Insert };

/// What a change adds to the count of entries.
inline int weight_of(ChangeKind kind) {
  return raw(kind) - 1;
}

/// A change to one key. Its key and value follow it in an arena.
class Change {
 public:
  static const Change* create(Arena& arena, ChangeKind kind, std::string_view key,
                              std::string_view value) {
    char* memory = arena.allocate(sizeof(Change) + key.size() + value.size());
    std::copy(value.begin(), value.end(),
              std::copy(key.begin(), key.end(), memory + sizeof(Change)));
    return new (memory) Change(kind, key.size(), value.size());
  }

  ChangeKind kind() const {
    return static_cast<ChangeKind>(key_bytes_and_kind_ % (1 << kKindBits));
  }
  bool erases() const { return kind() == ChangeKind::Erase; }
  std::string_view key() const {
    return {reinterpret_cast<const char*>(this + 1), key_bytes_and_kind_ >> kKindBits};
  }
  std::string_view value() const { return {key().data() + key().size(), value_bytes_}; }

 private:
  Change(ChangeKind kind, std::size_t key_bytes, std::size_t value_bytes)
      : value_bytes_(static_cast<std::uint32_t>(value_bytes)),
        key_bytes_and_kind_(static_cast<std::uint32_t>(key_bytes << kKindBits | raw(kind))) {}

  static constexpr int kKindBits = 2;

  std::uint32_t value_bytes_;
  std::uint32_t key_bytes_and_kind_;  ///< The key of a sort can be as long as a row.
};

struct PlacedChange {
  PartitionId partition;
  const Change* change = nullptr;
};

/// The net changes to one partition, in ascending key order.
class ChangeStream {
 public:
  struct Item {
    std::string_view key;
    std::string_view value;
    int weight = 0;
    bool erases = false;
  };

  virtual ~ChangeStream() = default;

  /// False at the end. The item is valid until the next call.
  virtual bool next(Item& item) = 0;
  /// Too many to keep in the cache on the chance that someone reads them.
  virtual bool is_bulk() const { return false; }
};

}  // namespace ostraca::storage
