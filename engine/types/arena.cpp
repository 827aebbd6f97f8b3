#include "types/arena.h"

#include <bit>

namespace ostraca {
namespace {

constexpr std::size_t kFirstBlockBytes = 1024;
constexpr std::size_t kKeptBytes = std::size_t{64} << 10;

}  // namespace

void Arena::grow(std::size_t bytes) {
  if (blocks_in_use_ == blocks_.size() || blocks_[blocks_in_use_].size() < bytes) {
    const std::size_t usual =
        std::bit_ceil(std::clamp(reserved_ / 2, kFirstBlockBytes, MemoryBlock::kHugeBytes));
    blocks_.resize(blocks_in_use_);
    blocks_.emplace_back(std::max(bytes, usual));
  }
  const MemoryBlock& block = blocks_[blocks_in_use_++];
  reserved_ += block.size();
  next_ = block.data();
  end_ = next_ + block.size();
}

void Arena::reset_keeping_memory() {
  blocks_in_use_ = 0;
  reserved_ = kInlineBytes;
  next_ = first_block_;
  end_ = next_ + reserved_;
}

void Arena::rewind() {
  std::size_t kept_bytes = 0;
  const auto surplus = std::ranges::find_if(
      blocks_, [&](const MemoryBlock& block) { return (kept_bytes += block.size()) > kKeptBytes; });
  blocks_.erase(surplus, blocks_.end());
  reset_keeping_memory();
}

}  // namespace ostraca
