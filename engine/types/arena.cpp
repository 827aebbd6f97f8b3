#include "types/arena.h"

#include <bit>

namespace ostraca {
namespace {

constexpr std::size_t kFirstBlockBytes = 1024;
constexpr std::size_t kKeptBlockBytes = std::size_t{64} << 10;

}  // namespace

void Arena::grow(std::size_t bytes) {
  const std::size_t usual =
      std::bit_ceil(std::clamp(reserved_ / 2, kFirstBlockBytes, MemoryBlock::kHugeBytes));
  const MemoryBlock& block = blocks_.emplace_back(std::max(bytes, usual));
  reserved_ += block.size();
  next_ = block.data();
  end_ = next_ + block.size();
}

void Arena::rewind() {
  if (blocks_.size() > 1 || reserved_ > kKeptBlockBytes) {
    const std::size_t kept = std::min(reserved_, kKeptBlockBytes);
    blocks_.clear();
    reserved_ = 0;
    grow(kept);
  }
  next_ = blocks_.front().data();
}

}  // namespace ostraca
