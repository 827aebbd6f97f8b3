#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "kv/store.h"

// LevelDB and RocksDB spell these alike. In both, a key starts with one byte for its space.

namespace ostraca::bench::kv {

template <class Status>
void check_status(const Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.ToString());
  }
}

/// As `check_status`, but false for a key that is not there.
template <class Status>
bool status_found(const Status& status) {
  if (status.IsNotFound()) {
    return false;
  }
  check_status(status);
  return true;
}

template <class Slice>
std::string_view view_of(const Slice& slice) {
  return {slice.data(), slice.size()};
}

inline const std::string& prefixed(Space space, std::string_view key, std::string& out) {
  out.assign(1, static_cast<char>(space));
  return out += key;
}

/// Puts the iterator's position into `entry`. Null past the end of the space.
template <class Iterator>
const Entry* entry_at(const Iterator& position, Space space, Entry& entry) {
  if (!position.Valid()) {
    check_status(position.status());
    return nullptr;
  }
  const std::string_view key = view_of(position.key());
  entry = {key.substr(1), view_of(position.value())};
  return key.front() == static_cast<char>(space) ? &entry : nullptr;
}

/// A write batch of either store.
template <class Batch>
Batch batch_of(std::span<const Change> changes) {
  Batch batch;
  std::string key;
  for (const auto& [space, entry, erase] : changes) {
    prefixed(space, entry.key, key);
    if (erase) {
      batch.Delete(key);
    } else {
      batch.Put(key, {entry.value.data(), entry.value.size()});
    }
  }
  return batch;
}

}  // namespace ostraca::bench::kv
