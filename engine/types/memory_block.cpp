#include "types/memory_block.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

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

}  // namespace

MemoryBlock::MemoryBlock(std::size_t bytes) : size_(bytes) {
  if (bytes < kMappedFromBytes) {
    data_ = static_cast<char*>(::operator new(bytes));
  } else {
    data_ = bytes % kHugeBytes == 0 ? map_huge(bytes) : map(bytes);
  }
}

MemoryBlock::~MemoryBlock() {
  if (size_ < kMappedFromBytes) {
    ::operator delete(data_);
  } else {
    ::munmap(data_, size_);
  }
}

}  // namespace ostraca
