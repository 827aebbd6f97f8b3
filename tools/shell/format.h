#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "ostraca/result.h"
#include "shell/output.h"

namespace ostraca::shell {

enum class Mode { Box, List, Csv, Json, JsonLines, Line, Markdown };

/// In the order of `Mode`.
inline constexpr std::array<std::string_view, 7> kModeNames = {"box",   "list", "csv",     "json",
                                                               "jsonl", "line", "markdown"};

/// Throws `std::runtime_error`, with the names that exist.
Mode mode_named(std::string_view name);

/// How results are printed. What is not set follows the mode.
struct Format {
  Mode mode = Mode::List;
  std::optional<bool> header;
  std::optional<std::string> separator;
  std::optional<std::string> null_text;
  bool raw = false;  ///< Leaves formulas and control characters as they are stored.
};

/// Streams all rows of `result`. A statement without columns prints nothing.
void print_result(Result& result, const Format& format, Output& output);

}  // namespace ostraca::shell
