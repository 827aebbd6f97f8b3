#pragma once

#include <cstdint>
#include <string_view>

namespace ostraca {

/// XXH3. Frozen: routing, checksums and cursor tokens store its results.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace ostraca
