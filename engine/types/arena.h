#pragma once

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <string_view>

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

  /// Frees everything, but keeps a few small blocks so that reuse does not allocate.
  void reset() {
    if (next_ != first_block_) {
      rewind();
    }
  }
  /// As `reset`, but keeps every block, which spares the kernel clearing them again.
  void reset_keeping_memory();

  std::size_t bytes_used() const { return reserved_ - static_cast<std::size_t>(end_ - next_); }

 private:
  static constexpr std::size_t kInlineBytes = 128;

  void grow(std::size_t bytes);
  void rewind();

  char* next_ = first_block_;
  char* end_ = next_ + kInlineBytes;
  std::size_t reserved_ = kInlineBytes;
  std::size_t blocks_in_use_ = 0;
  boost::container::small_vector<MemoryBlock, 1> blocks_;
  alignas(8) char first_block_[kInlineBytes];
};

}  // namespace ostraca
