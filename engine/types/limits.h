#pragma once

#include <cstddef>

namespace ostraca {

// Every limit that input can meet. docs/limits.md lists the same numbers.
inline constexpr int kMaxShards = 1024;
inline constexpr int kMaxDecimalDigits = 38;
inline constexpr std::size_t kMinMemoryBytes = std::size_t{8} << 20;
inline constexpr std::size_t kMaxStatementBytes = std::size_t{256} << 20;
inline constexpr std::size_t kMaxNesting = 256;
inline constexpr std::size_t kMaxExpressionHeight = 1024;
inline constexpr std::size_t kMaxRepeatedTerms = 1'000'000;
inline constexpr std::size_t kMaxParameters = 1'000'000;
inline constexpr std::size_t kMaxColumns = 2000;
inline constexpr std::size_t kMaxKeyBytes = std::size_t{16} << 10;
inline constexpr std::size_t kMaxRowBytes = std::size_t{64} << 20;

}  // namespace ostraca
