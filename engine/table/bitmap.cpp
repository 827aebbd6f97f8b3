#include "table/bitmap.h"

#include <roaring/roaring.h>

#include "types/bytes.h"

namespace ostraca::table {
namespace {

template <class Pointer>
roaring_bitmap_t* roaring_of(const Pointer& bits) {
  return static_cast<roaring_bitmap_t*>(bits.get());
}

}  // namespace

void Bitmap::Free::operator()(void* bitmap) const {
  roaring_bitmap_free(static_cast<roaring_bitmap_t*>(bitmap));
}

Bitmap Bitmap::adopt(void* bitmap) {
  if (bitmap == nullptr) {
    throw std::bad_alloc();
  }
  Bitmap adopted;
  adopted.bits_.reset(bitmap);
  return adopted;
}

Bitmap::Bitmap(std::span<const std::uint32_t> numbers) {
  if (!numbers.empty()) {
    *this = adopt(roaring_bitmap_of_ptr(numbers.size(), numbers.data()));
  }
}

Bitmap Bitmap::decode(std::string_view bytes) {
  roaring_bitmap_t* bitmap = roaring_bitmap_portable_deserialize_safe(bytes.data(), bytes.size());
  if (bitmap == nullptr) {
    fail_malformed();
  }
  return adopt(bitmap);
}

std::string Bitmap::encode() {
  roaring_bitmap_run_optimize(roaring_of(bits_));
  std::string bytes(roaring_bitmap_portable_size_in_bytes(roaring_of(bits_)), '\0');
  roaring_bitmap_portable_serialize(roaring_of(bits_), bytes.data());
  return bytes;
}

Bitmap Bitmap::copy() const {
  return bits_ ? adopt(roaring_bitmap_copy(roaring_of(bits_))) : Bitmap();
}

bool Bitmap::empty() const {
  return !bits_ || roaring_bitmap_is_empty(roaring_of(bits_));
}

bool Bitmap::contains(std::uint32_t number) const {
  return bits_ && roaring_bitmap_contains(roaring_of(bits_), number);
}

std::uint64_t Bitmap::count() const {
  return bits_ ? roaring_bitmap_get_cardinality(roaring_of(bits_)) : 0;
}

std::uint64_t Bitmap::count_shared_with(const Bitmap& other) const {
  return bits_ && other.bits_
             ? roaring_bitmap_and_cardinality(roaring_of(bits_), roaring_of(other.bits_))
             : 0;
}

std::vector<std::uint32_t> Bitmap::numbers() const {
  std::vector<std::uint32_t> all(count());
  if (!all.empty()) {
    roaring_bitmap_to_uint32_array(roaring_of(bits_), all.data());
  }
  return all;
}

void Bitmap::intersect(const Bitmap& other) {
  if (bits_ && other.bits_) {
    roaring_bitmap_and_inplace(roaring_of(bits_), roaring_of(other.bits_));
  } else {
    bits_.reset();
  }
}

void Bitmap::unite(Bitmap other) {
  if (!bits_) {
    *this = std::move(other);
  } else if (other.bits_) {
    roaring_bitmap_or_inplace(roaring_of(bits_), roaring_of(other.bits_));
  }
}

void Bitmap::toggle(Bitmap other) {
  if (!bits_) {
    *this = std::move(other);
  } else if (other.bits_) {
    roaring_bitmap_xor_inplace(roaring_of(bits_), roaring_of(other.bits_));
  }
}

}  // namespace ostraca::table
