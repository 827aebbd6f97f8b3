#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "ostraca/value.h"
#include "types/memory_block.h"

namespace ostraca {

/// Hands out memory that is freed all at once. One thread at a time.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Aligned for any type of up to eight bytes.
  char* allocate(std::size_t bytes) {
    bytes = (bytes + 7) & ~std::size_t{7};
    if (bytes > static_cast<std::size_t>(end_ - next_)) {
      grow(bytes);
    }
    return std::exchange(next_, next_ + bytes);
  }

  std::string_view copy(std::string_view bytes) {
    char* data = allocate(bytes.size());
    std::copy(bytes.begin(), bytes.end(), data);
    return {data, bytes.size()};
  }

  /// The same value, borrowing from this arena.
  ValueView keep(ValueView value) {
    return value.has_bytes() ? ValueView(value.type(), copy(value.bytes())) : value;
  }

  /// Frees everything, but keeps a small block so that reuse does not allocate.
  void reset() {
    if (!blocks_.empty() && next_ != blocks_.front().data()) {
      rewind();
    }
  }

  std::size_t bytes_used() const { return reserved_ - static_cast<std::size_t>(end_ - next_); }

 private:
  void grow(std::size_t bytes);
  void rewind();

  char* next_ = nullptr;
  char* end_ = nullptr;
  std::size_t reserved_ = 0;
  std::vector<MemoryBlock> blocks_;
};

}  // namespace ostraca
