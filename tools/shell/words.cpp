#include "shell/words.h"

#include <stdexcept>

#include "shell/text.h"

namespace ostraca::shell {
namespace {

char take_byte(std::string_view& text) {
  const char c = text.front();
  text.remove_prefix(1);
  return c;
}

char take_unescaped(std::string_view& text) {
  constexpr std::string_view kLetters = "tnr\"\\";
  constexpr std::string_view kMeanings = "\t\n\r\"\\";
  const char c = take_byte(text);
  if (c == '\\' && text.substr(0, 1).find_first_of(kLetters) == 0) {
    return kMeanings[kLetters.find(take_byte(text))];
  }
  return c;
}

std::string take_quoted_word(std::string_view& text) {
  const char quote = take_byte(text);
  std::string word;
  while (!text.starts_with(quote)) {
    if (text.empty()) {
      throw std::runtime_error(std::string("missing the closing ") + quote);
    }
    word += quote == '"' ? take_unescaped(text) : take_byte(text);
  }
  text.remove_prefix(1);
  return word;
}

bool starts_with_space(std::string_view text) {
  return kSpaces.find(text.front()) != std::string_view::npos;
}

std::string take_bare_word(std::string_view& text) {
  std::string word;
  while (!text.empty() && !starts_with_space(text)) {
    word += take_unescaped(text);
  }
  return word;
}

}  // namespace

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  while (!line.empty()) {
    if (starts_with_space(line)) {
      line.remove_prefix(1);
    } else if (line.starts_with('"') || line.starts_with('\'')) {
      words.push_back(take_quoted_word(line));
    } else {
      words.push_back(take_bare_word(line));
    }
  }
  return words;
}

}  // namespace ostraca::shell
