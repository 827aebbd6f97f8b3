#pragma once

#include <string>
#include <string_view>

#include "storage/threads.h"
#include "types/bytes.h"

// Entries packed one after another as key size, value size, key, value: the body of every page and
// of every spilled block.

namespace ostraca::storage {

struct EntryView {
  std::string_view key;
  std::string_view value;

  const char* end() const { return value.data() + value.size(); }
  void prefetch_value() const {
    constexpr std::size_t kMostBytes = 1536;
    if (value.size() > 2 * kCacheLineBytes) {
      prefetch_lines(value.data(), std::min(value.size() + kCacheLineBytes, kMostBytes));
    }
  }
};

[[gnu::always_inline]] inline EntryView unpack_entry(const char* at) {
  const std::size_t key_size = take_varint(at);
  const std::size_t value_size = take_varint(at);
  return {{at, key_size}, {at + key_size, value_size}};
}

class PackedEntries {
 public:
  /// The stored value is `tag` followed by `value`.
  void add(std::string_view key, std::string_view value, std::string_view tag = {}) {
    put_varint(bytes_, key.size());
    put_varint(bytes_, tag.size() + value.size());
    bytes_.append(key);
    if (!tag.empty()) {
      bytes_.append(tag);
    }
    bytes_.append(value);
    ++count_;
  }

  void add_packed(std::string_view entries, std::size_t count) {
    bytes_.append(entries);
    count_ += count;
  }

  void remove_first(std::size_t bytes, std::size_t count) {
    bytes_.erase(0, bytes);
    count_ -= count;
  }

  void clear() { remove_first(bytes_.size(), count_); }
  std::string_view bytes() const { return bytes_; }
  std::size_t count() const { return count_; }
  bool empty() const { return count_ == 0; }

 private:
  std::string bytes_;
  std::size_t count_ = 0;
};

class EntryReader {
 public:
  explicit EntryReader(std::string_view packed)
      : next_(packed.data()), end_(next_ + packed.size()) {
    next();
  }

  bool valid() const { return at_ != end_; }
  std::string_view key() const { return entry_.key; }
  std::string_view value() const { return entry_.value; }
  /// The current entry as it is packed.
  std::string_view packed() const { return {at_, next_}; }

  void next() {
    at_ = next_;
    if (valid()) {
      entry_ = unpack_entry(at_);
      next_ = entry_.end();
    }
  }

 private:
  const char* at_ = nullptr;
  const char* next_;
  const char* end_;
  EntryView entry_;
};

}  // namespace ostraca::storage
