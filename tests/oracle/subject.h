#pragma once

#include <map>
#include <optional>
#include <string>

#include "oracle/answer.h"
#include "oracle/query_maker.h"
#include "oracle/write_maker.h"
#include "ostraca/ostraca.h"

namespace ostraca::oracle {

/// A connection to Ostraca, with the checks that need no other system. A failed check, and an error
/// that nothing should cause, become a `Mismatch` that names the statement.
///
/// With OSTRACA_ORACLE_TRACE=1 it prints each statement before running it.
class Subject {
 public:
  explicit Subject(const Database& database) : connection_(database.connect()) {}

  Outcome execute(const Sql& sql);
  /// Nothing if it breaks a constraint.
  std::optional<Outcome> try_write(const Sql& sql);
  void load(const Relation& table, const std::vector<Values>& rows);

  /// The answer, sorted unless the query orders it. It must be the same without shortcuts.
  Answer answer(const Query& query);
  std::string plan(const Query& query);

  /// Walks an ordered query's pages by tokens and by offsets. `all` is its whole answer.
  void check_pages(const Sql& select, const Answer& all, Random& random);

  /// The relation with samples of what it now holds.
  Relation sampled(Relation relation, Random& random);

 private:
  struct Page {
    Answer rows;
    std::optional<std::string> prev;
    std::optional<std::string> next;
  };

  Result start(const Sql& sql);
  Answer rows_of(const Query& query);
  Page check_page(const Sql& sql, const Answer& all, std::size_t begin, std::size_t end);

  Connection connection_;
  /// Statements stay prepared, so their plans meet other arguments and later schemas.
  std::map<std::string, Statement> prepared_;
};

}  // namespace ostraca::oracle
