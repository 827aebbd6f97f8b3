#include "engines/sqlite_schema.h"

#include <fmt/format.h>

namespace ostraca::bench {
namespace {

bool key_is_rowid(const Schema& schema) {
  return schema.fields[kKeyField].type == Type::BigInt;
}

std::string index_sql(const Schema& schema, const Index& index) {
  std::vector<std::string> terms;
  terms.reserve(index.terms.size());
  for (const IndexTerm& term : index.terms) {
    // Every entry ends in the rowid already, and SQLite walks an index either way.
    if (term.field != kKeyField || !key_is_rowid(schema)) {
      terms.push_back(schema.fields[term.field].name);
    }
  }
  return fmt::format("CREATE INDEX {} ON {} ({});", index.name, schema.table,
                     fmt::join(terms, ", "));
}

class TotalSql {
 public:
  TotalSql(const Schema& schema, const Total& total) : schema_(schema), total_(total) {}

  std::string create() const {
    std::string sql = fmt::format(
        "CREATE TABLE {name} ({keys}, row_count, total, PRIMARY KEY ({keys})) WITHOUT ROWID;"
        "INSERT INTO {name} SELECT {groups}, COUNT(*), SUM({summed}) FROM {table} {group_by};"
        "CREATE TRIGGER {name}_insert AFTER INSERT ON {table} BEGIN {add} END;"
        "CREATE TRIGGER {name}_update AFTER UPDATE OF {inputs} ON {table} BEGIN {remove} {add} "
        "END;",
        fmt::arg("name", total_.name), fmt::arg("table", schema_.table),
        fmt::arg("keys", total_.groups.empty() ? "everything" : group_fields()),
        fmt::arg("groups", groups_of(schema_.table)), fmt::arg("summed", summed()),
        fmt::arg("group_by", total_.groups.empty() ? "" : "GROUP BY " + groups_of(schema_.table)),
        fmt::arg("inputs", total_.groups.empty() ? summed() : group_fields() + ", " + summed()),
        fmt::arg("add", apply('+', "NEW")), fmt::arg("remove", apply('-', "OLD")));
    if (total_.ranked) {
      sql += fmt::format("CREATE INDEX {0}_ranked ON {0} (total);", total_.name);
    }
    return sql;
  }

 private:
  const std::string& summed() const { return schema_.fields[total_.summed].name; }

  std::string group_fields() const {
    std::vector<std::string> names;
    names.reserve(total_.groups.size());
    for (const GroupTerm& group : total_.groups) {
      names.push_back(schema_.fields[group.field].name);
    }
    return fmt::to_string(fmt::join(names, ", "));
  }

  std::string groups_of(std::string_view row) const {
    std::vector<std::string> terms;
    for (const GroupTerm& group : total_.groups) {
      terms.push_back(fmt::format("{}.{}", row, schema_.fields[group.field].name));
      if (group.by_day) {
        terms.back() += fmt::format(" / {}", kMicrosecondsPerDay);
      }
    }
    return terms.empty() ? "0" : fmt::to_string(fmt::join(terms, ", "));
  }

  std::string apply(char sign, std::string_view row) const {
    return fmt::format(
        "INSERT INTO {0} VALUES ({1}, {2}1, {2}{3}.{4}) ON CONFLICT DO UPDATE"
        " SET row_count = row_count + excluded.row_count, total = total + excluded.total;",
        total_.name, groups_of(row), sign, row, summed());
  }

  const Schema& schema_;
  const Total& total_;
};

}  // namespace

std::string sqlite_table_sql(const Schema& schema) {
  std::vector<std::string> columns;
  columns.reserve(schema.fields.size());
  for (const Field& field : schema.fields) {
    columns.push_back(field.name + (field.type == Type::Text ? " TEXT" : " INTEGER") + " NOT NULL");
  }
  if (key_is_rowid(schema)) {
    columns[kKeyField] += " PRIMARY KEY";
  }
  return fmt::format("CREATE TABLE {} ({})", schema.table, fmt::join(columns, ", "));
}

std::string sqlite_derived_sql(const Schema& schema) {
  std::string sql;
  // The totals come first: with an index to group by, SQLite would fetch the rows at random.
  for (const Total& total : schema.totals) {
    sql += TotalSql(schema, total).create();
  }
  // The tables with text keys have wide rows, which WITHOUT ROWID would spill to overflow pages.
  if (!key_is_rowid(schema)) {
    sql += fmt::format("CREATE UNIQUE INDEX by_key ON {} ({});", schema.table,
                       schema.fields[kKeyField].name);
  }
  for (const Index& index : schema.indexes) {
    sql += index_sql(schema, index);
  }
  return sql;
}

}  // namespace ostraca::bench
