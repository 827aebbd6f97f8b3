#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <string>

namespace ostraca::bench {

/// Three significant digits, but never fewer than the whole number.
inline std::string number_text(double number) {
  if (number < 0.1) {
    return fmt::format("{:.2g}", number);
  }
  if (number < 99.95) {
    return fmt::format("{:.{}f}", number, number < 9.995 ? 2 : 1);
  }
  return fmt::format("{}", fmt::group_digits(std::llround(number)));
}

inline std::string time_text(double seconds) {
  if (seconds < 1e-3) {
    return number_text(seconds * 1e6) + " µs";
  }
  return seconds < 1 ? number_text(seconds * 1e3) + " ms" : number_text(seconds) + " s";
}

inline std::string rate_text(double per_second) {
  if (per_second < 1e3) {
    return number_text(per_second) + "/s";
  }
  return per_second < 1e6 ? number_text(per_second / 1e3) + "k/s"
                          : number_text(per_second / 1e6) + "M/s";
}

inline std::string size_text(double bytes) {
  return number_text(bytes / (1 << 20)) + " MiB";
}

inline std::string ratio_text(double ratio) {
  return number_text(ratio) + "x";
}

}  // namespace ostraca::bench
