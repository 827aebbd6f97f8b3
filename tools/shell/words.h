#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ostraca::shell {

/// Splits a dot command at its spaces. Either kind of quote keeps spaces in a word, and outside
/// single quotes `\t`, `\n`, `\r`, `\"` and `\\` mean what they do in C.
std::vector<std::string> split_words(std::string_view line);

}  // namespace ostraca::shell
