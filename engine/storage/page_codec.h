#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// How a page's packed entries are stored: a header, then one LZ4 block, or the plain bytes where
// that saves nothing.
//
// Neighbours in an index agree in most bytes, but in stretches too short for LZ4 to use. So small
// entries of about one size are first turned into planes: the first byte of each, then the second
// of each, and so on. What they share becomes long repeats, which halves such a page.

namespace ostraca::storage {

struct [[gnu::packed]] StoredHeader {
  std::uint32_t packed_bytes;
  std::uint16_t count;
  std::uint8_t planes;  ///< 0 if the entries are stored one after another.
};

/// Replaces `stored`.
void encode_page(std::string_view packed, std::size_t count, std::string& stored);

/// `stored` has passed its checksum, and `packed` has room for its `packed_bytes`.
void decode_page(std::string_view stored, char* packed);

}  // namespace ostraca::storage
