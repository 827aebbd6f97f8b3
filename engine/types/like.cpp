#include "types/like.h"

#include "types/utf8.h"

namespace ostraca {
namespace {

struct Element {
  enum class Kind { Literal, AnyCharacter, AnyRun, Nothing };
  Kind kind = Kind::Nothing;
  std::string_view literal;
  std::size_t end = 0;
};

/// Past the end of the pattern, and for an escape with no character after it, nothing matches.
Element element_at(const LikePattern& like, std::size_t offset) {
  if (offset == like.pattern.size()) {
    return {};
  }
  const std::string_view character = utf8::char_at(like.pattern, offset);
  const std::size_t end = offset + character.size();
  if (character == like.escape) {
    if (end == like.pattern.size()) {
      return {};
    }
    const std::string_view escaped = utf8::char_at(like.pattern, end);
    return {Element::Kind::Literal, escaped, end + escaped.size()};
  }
  switch (character[0]) {
    case '%':
      return {Element::Kind::AnyRun, {}, end};
    case '_':
      return {Element::Kind::AnyCharacter, {}, end};
    default:
      return {Element::Kind::Literal, character, end};
  }
}

bool accepts(const Element& element, std::string_view character, bool ignore_case) {
  if (element.kind != Element::Kind::Literal) {
    return element.kind == Element::Kind::AnyCharacter;
  }
  if (ignore_case) {
    return utf8::same_letter(element.literal, character);
  }
  return element.literal[0] == character[0] &&
         (character.size() == 1 || element.literal == character);
}

}  // namespace

bool LikePattern::matches(std::string_view text) const {
  // Only the latest % ever needs to take more text: it can absorb whatever an earlier one could.
  std::size_t after_run = 0;
  std::size_t run_end = 0;
  std::size_t in_pattern = 0;
  std::size_t in_text = 0;
  while (true) {
    const Element element = element_at(*this, in_pattern);
    if (element.kind == Element::Kind::AnyRun) {
      if (element.end == pattern.size()) {
        return true;
      }
      in_pattern = after_run = element.end;
      run_end = in_text;
      continue;
    }
    if (in_text == text.size()) {
      return in_pattern == pattern.size();
    }
    const std::string_view character = utf8::char_at(text, in_text);
    if (accepts(element, character, ignore_case)) {
      in_pattern = element.end;
      in_text += character.size();
    } else if (after_run != 0) {
      run_end += utf8::char_at(text, run_end).size();
      in_pattern = after_run;
      in_text = run_end;
    } else {
      return false;
    }
  }
}

}  // namespace ostraca
