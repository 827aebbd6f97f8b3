#pragma once

#include <string>
#include <string_view>

#include "ostraca/value.h"
#include "types/arena.h"

namespace ostraca {

/// Two lower-case digits for each byte.
std::string to_hex(std::string_view bytes);
/// The inverse. False for any text that `to_hex` cannot have written.
bool from_hex(std::string_view text, std::string& bytes);

/// A value that is not NULL as the characters of a TEXT. A BLOB's bytes must be UTF-8.
std::string_view text_of(ValueView value, Arena& arena);

}  // namespace ostraca
