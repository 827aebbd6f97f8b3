#include "types/memory_block.h"

#include <sys/mman.h>

#include <cstdint>
#include <mutex>
#include <new>

#include "types/bytes.h"

namespace ostraca {
namespace {

constexpr std::size_t kMappedFromBytes = std::size_t{256} << 10;

char* map(std::size_t bytes) {
  void* data = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) {
    throw std::bad_alloc();
  }
  return static_cast<char*>(data);
}

// The kernel backs only aligned ranges with huge pages, so map more and trim both ends.
char* map_huge(std::size_t bytes) {
  constexpr std::size_t kAlign = MemoryBlock::kHugeBytes;
  char* start = map(bytes + kAlign);
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(start) % kAlign;
  if (skipped > 0) {
    ::munmap(start, skipped);
  }
  ::munmap(start + skipped + bytes, kAlign - skipped);
  ::madvise(start + skipped, bytes, MADV_HUGEPAGE);
  return start + skipped;
}

/// A list through the first bytes of the blocks.
struct SpareBlocks {
  std::mutex mutex;
  char* first = nullptr;
  std::size_t count = 0;
  std::size_t most = 0;

  char* take() {
    const std::lock_guard lock(mutex);
    if (first == nullptr) {
      return nullptr;
    }
    --count;
    return std::exchange(first, load<char*>(first));
  }

  bool has_fewer_than(std::size_t blocks) {
    const std::lock_guard lock(mutex);
    return count < std::min(blocks, most);
  }

  bool keep(char* block) {
    const std::lock_guard lock(mutex);
    if (count >= most) {
      return false;
    }
    ++count;
    std::memcpy(block, &first, sizeof first);
    first = block;
    return true;
  }
};

constinit SpareBlocks spare_blocks;

}  // namespace

SpareBlockAllowance::SpareBlockAllowance(std::size_t bytes)
    : blocks_(bytes / MemoryBlock::kHugeBytes) {
  const std::lock_guard lock(spare_blocks.mutex);
  spare_blocks.most += blocks_;
}

SpareBlockAllowance::~SpareBlockAllowance() {
  {
    const std::lock_guard lock(spare_blocks.mutex);
    spare_blocks.most -= blocks_;
  }
  release();
}

void SpareBlockAllowance::stock(std::size_t blocks) {
  while (spare_blocks.has_fewer_than(blocks)) {
    char* block = map_huge(MemoryBlock::kHugeBytes);
    std::memset(block, 0, MemoryBlock::kHugeBytes);
    if (!spare_blocks.keep(block)) {
      ::munmap(block, MemoryBlock::kHugeBytes);
    }
  }
}

void SpareBlockAllowance::release() {
  while (char* block = spare_blocks.take()) {
    ::munmap(block, MemoryBlock::kHugeBytes);
  }
}

MemoryBlock::MemoryBlock(std::size_t bytes) : size_(bytes) {
  if (bytes < kMappedFromBytes) {
    data_ = static_cast<char*>(::operator new(bytes));
  } else if (data_ = bytes == kHugeBytes ? spare_blocks.take() : nullptr; data_ == nullptr) {
    data_ = bytes % kHugeBytes == 0 ? map_huge(bytes) : map(bytes);
  }
}

MemoryBlock::~MemoryBlock() {
  if (size_ < kMappedFromBytes) {
    ::operator delete(data_);
  } else if (size_ != kHugeBytes || !spare_blocks.keep(data_)) {
    ::munmap(data_, size_);
  }
}

}  // namespace ostraca
