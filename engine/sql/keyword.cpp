#include "sql/keyword.h"

#include <algorithm>

namespace ostraca::sql {
namespace {

// Sparse, so that most names are told from keywords by one empty slot.
constexpr std::size_t kSlots = 1024;

constexpr char raise(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

constexpr std::size_t first_slot(std::string_view word) {
  std::size_t hash = word.size();
  for (const char c : {word.front(), word[word.size() / 2], word.back()}) {
    hash = hash * 37 + static_cast<unsigned char>(raise(c));
  }
  return hash % kSlots;
}

}  // namespace

Keyword Keyword::find(std::string_view word) {
  static constexpr auto kTable = [] {
    std::array<Keyword, kSlots> table{};
    Keyword keyword;
    while (++keyword.number_ <= kCount) {
      std::size_t slot = first_slot(keyword.spelling());
      while (!table[slot].is_none()) {
        slot = (slot + 1) % kSlots;
      }
      table[slot] = keyword;
    }
    return table;
  }();

  if (word.empty()) {
    return {};
  }
  std::size_t slot = first_slot(word);
  while (!kTable[slot].is_none() && !spells(word, kTable[slot].spelling())) {
    slot = (slot + 1) % kSlots;
  }
  return kTable[slot];
}

bool spells(std::string_view text, std::string_view upper_case) {
  return std::equal(text.begin(), text.end(), upper_case.begin(), upper_case.end(),
                    [](char written, char wanted) { return raise(written) == wanted; });
}

}  // namespace ostraca::sql
