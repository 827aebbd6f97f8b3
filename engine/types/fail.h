#pragma once

#include <fmt/core.h>

#include "ostraca/error.h"

namespace ostraca {

[[noreturn]] void fail_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args);

/// Throws an `Error` with a formatted message, and keeps the formatting out of hot callers.
template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  fail_formatted(code, format, fmt::make_format_args(args...));
}

}  // namespace ostraca
