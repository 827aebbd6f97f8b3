#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>

namespace ostraca {

/// Uninitialised memory. Large blocks come straight from the kernel, on huge pages where they fit,
/// so freeing one really lowers the resident size and random reads miss the TLB less.
class MemoryBlock {
 public:
  static constexpr std::size_t kHugeBytes = std::size_t{2} << 20;

  MemoryBlock() = default;
  explicit MemoryBlock(std::size_t bytes);
  MemoryBlock(MemoryBlock&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  MemoryBlock& operator=(MemoryBlock&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~MemoryBlock();

  char* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
};

/// While one exists, freed huge blocks of up to this many bytes in all are kept for reuse. Memory
/// that is new to the process costs a page fault and clearing, and in a virtual machine often far
/// more.
class SpareBlockAllowance {
 public:
  explicit SpareBlockAllowance(std::size_t bytes);
  SpareBlockAllowance(const SpareBlockAllowance&) = delete;
  SpareBlockAllowance& operator=(const SpareBlockAllowance&) = delete;
  ~SpareBlockAllowance();

  /// Returns all spare blocks to the kernel.
  static void release();
  /// Has that many blocks ready, if the allowances permit. The first touch of a block takes
  /// milliseconds on a virtual machine, which a background thread can spare a commit.
  static void stock(std::size_t blocks);

 private:
  std::size_t blocks_;
};

/// An array of a type for which all zero bytes is a value. The kernel supplies its memory as it is
/// touched.
template <class T>
class ZeroedArray {
 public:
  explicit ZeroedArray(std::size_t size) : items_(static_cast<T*>(std::calloc(size, sizeof(T)))) {
    if (!items_) {
      throw std::bad_alloc();
    }
  }

  T& operator[](std::size_t position) const { return items_.get()[position]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };

  std::unique_ptr<T, Free> items_;
};

}  // namespace ostraca
