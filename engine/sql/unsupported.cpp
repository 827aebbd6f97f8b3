#include "sql/unsupported.h"

#include <algorithm>
#include <array>

#include "sql/lexer.h"

namespace ostraca::sql {
namespace {

struct Feature {
  Place place;
  std::string_view openings;   ///< Runs of tokens, separated by commas.
  std::string_view name = {};  ///< Empty when each opening is its own name.
};

constexpr auto kFeatures = std::to_array<Feature>({
    {Place::Statement, "WITH,ALTER,TRUNCATE,SAVEPOINT,RELEASE,REPLACE,MERGE,ANALYZE,VACUUM,PRAGMA"},
    {Place::Statement, "ATTACH,DETACH,GRANT,REVOKE,COPY,SET,SHOW,DESCRIBE,VALUES"},
    {Place::Statement, "BACKUP,RESTORE,REBALANCE,READ FEED,ACK FEED"},
    {Place::Statement, "( SELECT", "a query in parentheses"},
    {Place::Object, "VIEW", "CREATE VIEW without MATERIALIZED"},
    {Place::Object, "TRIGGER,SEQUENCE,SCHEMA,DATABASE,FUNCTION,FEED,ZONE"},
    {Place::Object, "TEMP,TEMPORARY,VIRTUAL TABLE,OR REPLACE"},
    {Place::TableElement, "FOREIGN KEY"},
    {Place::TableElement, "CHECK (", "CHECK"},
    {Place::Placement, "RANGE", "SHARD BY RANGE"},
    {Place::Placement, "LOOKUP", "SHARD BY LOOKUP"},
    {Place::Write, "OR REPLACE,OR IGNORE,OR ABORT,OR FAIL,OR ROLLBACK,WITH"},
    {Place::Write, "AS", "an alias for the table being written"},
    {Place::Write, "FROM,USING", "a second table in UPDATE or DELETE"},
    {Place::Write, "ORDER BY,LIMIT", "ORDER BY or LIMIT on a write"},
    {Place::Write, "( SELECT", "a query in parentheses"},
    {Place::Operand, "SELECT,WITH,( SELECT,( WITH,( VALUES", "a subquery"},
    {Place::Operand, "INTERVAL,TIME"},
    {Place::Operand, "LEADING,TRAILING,BOTH", "TRIM with LEADING, TRAILING or BOTH"},
    {Place::Operand, "ALL (", "a comparison with ALL"},
    {Place::Operand, "ON (", "DISTINCT ON"},
    {Place::Operand, "DEFAULT", "DEFAULT outside VALUES"},
    {Place::Operand, ":,@,$", "a named parameter"},
    {Place::Operand, "~", "a bitwise operator"},
    {Place::Clause, "JOIN,INNER JOIN,CROSS JOIN,NATURAL,LEFT JOIN,RIGHT JOIN,FULL JOIN", "JOIN"},
    {Place::Clause, "LEFT OUTER,RIGHT OUTER,FULL OUTER", "OUTER JOIN"},
    {Place::Clause,
     "UNION,INTERSECT,EXCEPT,OVER,WINDOW,FILTER,WITHIN GROUP,NULLS FIRST,NULLS LAST"},
    {Place::Clause, "FETCH,FOR UPDATE,FOR SHARE,INDEXED BY,NOT INDEXED,WITH ROLLUP"},
    {Place::Clause, "COLLATE,GLOB,REGEXP,MATCH,SIMILAR TO,NOT GLOB,NOT REGEXP,NOT SIMILAR TO"},
    {Place::Clause, "AT TIME ZONE,WITH TIME ZONE,WITHOUT TIME ZONE"},
    {Place::Clause, "ON CONFLICT,ON DUPLICATE KEY,RETURNING,ISOLATION LEVEL"},
    {Place::Clause, "CHECK,REFERENCES,GENERATED,WITHOUT ROWID,STRICT,REFERENCE,COLD,ZONE BY"},
    {Place::Clause, "&,|,<<,>>", "a bitwise operator"},
    {Place::Clause, "->", "a JSON operator"},
});

bool starts_with(Lexer sql, std::string_view opening) {
  Lexer words(opening);
  for (Token word = words.next(); word.kind != TokenKind::End; word = words.next()) {
    if (!spells(sql.next().text, word.text)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<std::string_view> find_unsupported(std::string_view sql, std::size_t position,
                                                 Place place) {
  for (const Feature& feature : kFeatures) {
    std::string_view rest = feature.place == place ? feature.openings : std::string_view();
    while (!rest.empty()) {
      const std::string_view opening = rest.substr(0, rest.find(','));
      if (starts_with(Lexer(sql, position), opening)) {
        return feature.name.empty() ? opening : feature.name;
      }
      rest.remove_prefix(std::min(opening.size() + 1, rest.size()));
    }
  }
  return std::nullopt;
}

}  // namespace ostraca::sql
