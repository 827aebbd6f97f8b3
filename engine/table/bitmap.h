#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ostraca::table {

/// A set of 32-bit numbers. The one wrapper of CRoaring, whose C API is the same in all versions.
class Bitmap {
 public:
  Bitmap() = default;
  explicit Bitmap(std::span<const std::uint32_t> numbers);

  /// CRoaring trusts its input, so the bytes must have passed a checksum.
  static Bitmap decode(std::string_view bytes);
  std::string encode();

  Bitmap copy() const;
  bool empty() const;
  bool contains(std::uint32_t number) const;
  std::uint64_t count() const;
  std::uint64_t count_shared_with(const Bitmap& other) const;
  std::vector<std::uint32_t> numbers() const;

  void intersect(const Bitmap& other);
  void unite(Bitmap other);
  void toggle(Bitmap other);

 private:
  struct Free {
    void operator()(void* bitmap) const;
  };

  static Bitmap adopt(void* bitmap);

  std::unique_ptr<void, Free> bits_;  ///< Null for an empty set, which costs no allocation.
};

}  // namespace ostraca::table
