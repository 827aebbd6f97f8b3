#include "storage/page_codec.h"

#include <lz4.h>

#include <array>

#include "storage/packed_entries.h"

namespace ostraca::storage {
namespace {

// So an entry's two sizes take a byte each, and are the first two planes.
constexpr std::size_t kMostPlanes = 64;
// Beyond this, fields no longer line up, as in text.
constexpr std::size_t kMostSizeDifference = 3;

using Planes = std::array<char, 16 << 10>;

/// The size of the largest entry, or 0 if planes would not pay.
std::size_t count_planes(std::string_view packed, std::size_t count) {
  std::size_t smallest = SIZE_MAX;
  std::size_t largest = 0;
  for (EntryReader entry(packed); entry.valid() && largest <= kMostPlanes; entry.next()) {
    smallest = std::min(smallest, entry.packed().size());
    largest = std::max(largest, entry.packed().size());
  }
  const bool pays = largest <= kMostPlanes && largest - smallest <= kMostSizeDifference;
  return pays && largest * count <= sizeof(Planes) ? largest : 0;
}

void spread(std::string_view packed, std::size_t count, char* planes) {
  for (EntryReader entry(packed); entry.valid(); entry.next()) {
    char* place = planes++;
    for (const char byte : entry.packed()) {
      *place = byte;
      place += count;
    }
  }
}

void gather(const char* planes, const StoredHeader& header, char* packed) {
  const std::size_t count = header.count;
  const char* const end = packed + header.packed_bytes;
  for (const char* entry = planes; entry < planes + count; ++entry) {
    const std::ptrdiff_t size =
        2 + static_cast<std::uint8_t>(entry[0]) + static_cast<std::uint8_t>(entry[count]);
    if (size > header.planes || size > end - packed) {
      fail_malformed();
    }
    for (std::ptrdiff_t plane = 0; plane < size; ++plane) {
      *packed++ = entry[plane * count];
    }
  }
}

void append_compressed(std::string_view bytes, std::string& stored) {
  const std::size_t start = stored.size();
  const auto size = static_cast<int>(bytes.size());
  stored.resize(start + LZ4_COMPRESSBOUND(size));
  const int compressed =
      LZ4_compress_default(bytes.data(), &stored[start], size, LZ4_COMPRESSBOUND(size));
  if (compressed > 0 && compressed < size) {
    stored.resize(start + compressed);
  } else {
    stored.replace(start, std::string::npos, bytes);
  }
}

void decompress(std::string_view compressed, char* into, std::size_t size) {
  if (compressed.size() == size) {
    std::memcpy(into, compressed.data(), size);
  } else if (LZ4_decompress_safe(compressed.data(), into, static_cast<int>(compressed.size()),
                                 static_cast<int>(size)) != static_cast<int>(size)) {
    fail_malformed();
  }
}

}  // namespace

void encode_page(std::string_view packed, std::size_t count, std::string& stored) {
  const StoredHeader header{static_cast<std::uint32_t>(packed.size()),
                            static_cast<std::uint16_t>(count),
                            static_cast<std::uint8_t>(count_planes(packed, count))};
  stored = bytes_of(header);
  if (header.planes == 0) {
    append_compressed(packed, stored);
    return;
  }
  Planes planes;
  std::memset(planes.data(), 0, header.planes * count);
  spread(packed, count, planes.data());
  append_compressed({planes.data(), header.planes * count}, stored);
}

void decode_page(std::string_view stored, char* packed) {
  const auto header = load<StoredHeader>(stored.data());
  stored.remove_prefix(sizeof header);
  if (header.planes == 0) {
    decompress(stored, packed, header.packed_bytes);
    return;
  }
  Planes planes;
  const std::size_t size = std::size_t{header.planes} * header.count;
  if (header.planes < 2 || size > planes.size()) {
    fail_malformed();
  }
  decompress(stored, planes.data(), size);
  gather(planes.data(), header, packed);
}

}  // namespace ostraca::storage
