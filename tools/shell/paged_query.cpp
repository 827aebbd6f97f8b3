#include "shell/paged_query.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "ostraca/statement.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// The length of the quoted text or the comment that `sql` starts with, or 0.
std::size_t opaque_length(std::string_view sql) {
  const auto through = [sql](std::string_view end, std::size_t from) {
    return std::min(sql.find(end, from), sql.size() - end.size()) + end.size();
  };
  if (sql.starts_with('\'') || sql.starts_with('"') || sql.starts_with('`')) {
    return through(sql.substr(0, 1), 1);
  }
  if (sql.starts_with("--")) {
    return through("\n", 2);
  }
  return sql.starts_with("/*") ? through("*/", 2) : 0;
}

/// `sql` in upper case and at the same offsets, with all that could be mistaken for a clause
/// blanked out. Quoted text keeps its first quote.
std::string outline_of(std::string_view sql) {
  std::string outline;
  outline.reserve(sql.size());
  while (outline.size() < sql.size()) {
    const std::string_view rest = sql.substr(outline.size());
    const char c = rest.front();
    if (const std::size_t length = opaque_length(rest); length > 0) {
      outline += c == '\'' ? c : ' ';
      outline.append(length - 1, ' ');
    } else {
      outline += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    }
  }
  return outline;
}

bool is_name_byte(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80;
}

std::size_t find_word(std::string_view outline, std::string_view word, std::size_t from) {
  for (auto at = outline.find(word, from); at != kNowhere; at = outline.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_name_byte(outline[at - 1])) && end < outline.size() &&
        !is_name_byte(outline[end])) {
      return at;
    }
  }
  return kNowhere;
}

/// OFFSET, AFTER and BEFORE may name columns too, but then no literal follows.
std::size_t find_clause(std::string_view outline, std::string_view word, std::size_t from) {
  constexpr std::string_view kLiteralStarts = "0123456789('";
  for (auto at = find_word(outline, word, from); at != kNowhere;
       at = find_word(outline, word, at + 1)) {
    const std::size_t next = outline.find_first_not_of(kSpaces, at + word.size());
    if (next != kNowhere && kLiteralStarts.find(outline[next]) != kNowhere) {
      return at;
    }
  }
  return kNowhere;
}

/// Where the next clause that chooses a page begins, or else where the statement ends.
std::size_t find_page_choice(std::string_view outline, std::size_t from) {
  return std::min({find_clause(outline, "OFFSET", from), find_clause(outline, "AFTER", from),
                   find_clause(outline, "BEFORE", from), outline.find(';', from), outline.size()});
}

}  // namespace

std::optional<PagedQuery> PagedQuery::from(std::string_view sql) {
  constexpr std::string_view kLimit = "LIMIT";
  const std::string outline = outline_of(sql);
  const std::size_t keyword = find_word(outline, kLimit, 0);
  if (keyword == kNowhere) {
    return std::nullopt;
  }
  std::size_t begin = keyword + kLimit.size();
  const std::size_t end = find_page_choice(outline, begin);
  if (const std::size_t comma = outline.find_first_of(",(", begin);
      comma < end && outline[comma] == ',') {
    begin = comma + 1;  // LIMIT offset, count
  }
  return PagedQuery(sql.substr(0, std::min(keyword, find_page_choice(outline, 0))),
                    sql.substr(begin, end - begin));
}

// The limit may end in a comment, so what follows it starts a new line.

std::string PagedQuery::after(std::string_view token) const {
  return fmt::format("{}LIMIT {}\nAFTER {}", query_, limit_, quote_value(token));
}

std::string PagedQuery::before(std::string_view token) const {
  return fmt::format("{}LIMIT {}\nBEFORE {}", query_, limit_, quote_value(token));
}

std::string PagedQuery::page(std::int64_t number) const {
  return fmt::format("{0}LIMIT {1}\nOFFSET {2} * ({1}\n)", query_, limit_, number - 1);
}

}  // namespace ostraca::shell
