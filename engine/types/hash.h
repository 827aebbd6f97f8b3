#pragma once

#include <cstdint>
#include <string_view>

#include "types/bytes.h"

namespace ostraca {

/// XXH3. Frozen: routing, checksums and cursor tokens store its results.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// For hash tables of bytes or text.
struct BytesHash {
  // NOLINTBEGIN(readability-identifier-naming): the standard's and Boost's names.
  using is_transparent = void;
  using is_avalanching = void;
  // NOLINTEND(readability-identifier-naming)
  std::size_t operator()(std::string_view bytes) const {
    if (bytes.size() > 16) {
      return hash_bytes(bytes);
    }
    // Most keys are short, and this spares them a call.
    const auto mix = [](std::uint64_t word) {
      const __uint128_t product = __uint128_t{word} * 0x9E3779B97F4A7C15;
      return static_cast<std::uint64_t>(product ^ product >> 64);
    };
    return mix(mix(head_of(bytes) + bytes.size()) ^ second_head_of(bytes));
  }
};

}  // namespace ostraca
