#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace ostraca::test {

/// The number in an environment variable, or `otherwise` if it is not set.
inline std::uint64_t environment_number(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

}  // namespace ostraca::test
