#pragma once

#include <cstdint>
#include <string_view>

namespace ostraca {

/// XXH3. Frozen: routing, checksums and cursor tokens store its results.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// For hash tables of bytes or text.
struct BytesHash {
  // NOLINTBEGIN(readability-identifier-naming): the standard's and Boost's names.
  using is_transparent = void;
  using is_avalanching = void;
  // NOLINTEND(readability-identifier-naming)
  std::size_t operator()(std::string_view bytes) const { return hash_bytes(bytes); }
};

}  // namespace ostraca
