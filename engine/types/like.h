#pragma once

#include <string_view>

namespace ostraca {

struct LikePattern {
  std::string_view pattern;
  std::string_view escape;  ///< One character, or empty for none.
  bool ignore_case = false;

  /// Takes at most time proportional to the text's length times the pattern's.
  bool matches(std::string_view text) const;
};

}  // namespace ostraca
