#pragma once

#include <string>
#include <string_view>

#include "ostraca/value.h"

namespace ostraca {

/// The value for an error message: text in quotes, and shortened if it is long.
std::string mention(ValueView value);

/// Throws `ErrorCode::Type`: `value` does not convert to the type that `type` spells.
[[noreturn]] void fail_conversion(ValueView value, std::string_view type);

/// Throws `ErrorCode::Overflow`: `value` is outside the type that `type` spells.
[[noreturn]] void fail_range(ValueView value, std::string_view type);

/// Throws `ErrorCode::Limit` if a computed text of this size could not be stored.
void check_text_size(std::size_t bytes);

}  // namespace ostraca
