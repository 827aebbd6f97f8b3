#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace ostraca::sql {

/// Words that are names only when quoted.
inline constexpr auto kReservedWords =
    std::to_array<std::string_view>({"ALL",     "AND",        "AS",           "BETWEEN",
                                     "CASE",    "CONSTRAINT", "CURRENT_DATE", "CURRENT_TIMESTAMP",
                                     "DEFAULT", "DISTINCT",   "ELSE",         "EXCEPT",
                                     "FALSE",   "FROM",       "GROUP",        "HAVING",
                                     "IN",      "INTERSECT",  "IS",           "JOIN",
                                     "LIMIT",   "NOT",        "NULL",         "ON",
                                     "OR",      "ORDER",      "PRIMARY",      "SELECT",
                                     "THEN",    "TRUE",       "UNION",        "UNIQUE",
                                     "WHEN",    "WHERE",      "WITH"});

/// Words that have a meaning in some places and are names in all others.
inline constexpr auto kContextualWords = std::to_array<std::string_view>(
    {"AFTER",   "ANALYZE",   "ASC",         "AUTOINCREMENT", "AUTO_INCREMENT",
     "BEFORE",  "BEGIN",     "BITMAP",      "BUCKETS",       "BY",
     "CANCEL",  "CASCADE",   "CAST",        "CHECKPOINT",    "COMMIT",
     "CREATE",  "DATE",      "DEFERRED",    "DELETE",        "DESC",
     "DROP",    "END",       "ESCAPE",      "EXCLUSIVE",     "EXISTS",
     "EXPLAIN", "EXTRACT",   "FOR",         "GENE",          "GLOBAL",
     "HASH",    "IF",        "ILIKE",       "IMMEDIATE",     "INCLUDE",
     "INDEX",   "INSERT",    "INTEGER",     "INTO",          "ISNULL",
     "JOB",     "KEY",       "LIKE",        "LOCAL",         "MATERIALIZED",
     "NOTNULL", "OFFSET",    "ONLY",        "PLAN",          "PRECISION",
     "QUERY",   "READ",      "REINDEX",     "RESTRICT",      "ROLLBACK",
     "SET",     "SHARD",     "SHARDING",    "START",         "SUBSTRING",
     "TABLE",   "TIMESTAMP", "TRANSACTION", "UNKNOWN",       "UPDATE",
     "USING",   "VALUES",    "VARYING",     "VERIFY",        "VIEW",
     "WORK",    "WRITE"});

/// One of the words above as a small number, or none. A string literal converts while compiling,
/// so `token.keyword == "FROM"` compares one byte and a misspelling does not build.
class Keyword {
 public:
  static constexpr std::size_t kCount = kReservedWords.size() + kContextualWords.size();

  constexpr Keyword() = default;
  consteval Keyword(const char* upper_case) {
    while (spelling() != upper_case) {
      if (++number_ > kCount) {
        throw std::invalid_argument("not a keyword");
      }
    }
  }

  /// The keyword that `word` spells in any case, or none.
  static Keyword find(std::string_view word);

  constexpr bool is_none() const { return number_ == 0; }
  constexpr bool is_reserved() const { return !is_none() && number_ <= kReservedWords.size(); }

  /// In upper case; empty for none.
  constexpr std::string_view spelling() const {
    if (is_none()) {
      return {};
    }
    const std::size_t index = number_ - 1U;
    return is_reserved() ? kReservedWords[index] : kContextualWords[index - kReservedWords.size()];
  }

  constexpr bool operator==(const Keyword&) const = default;

 private:
  std::uint8_t number_ = 0;
};

/// Whether `text` is `upper_case` once its ASCII letters are raised.
bool spells(std::string_view text, std::string_view upper_case);

}  // namespace ostraca::sql
