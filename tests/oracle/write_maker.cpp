#include "oracle/write_maker.h"

#include "oracle/query_maker.h"
#include "ostraca/gene.h"

namespace ostraca::oracle {

WriteMaker::WriteMaker(Random& random, const Relation& table)
    : random_(random), table_(table), make_(random, random, random.one_of({0, 100})) {}

Sql WriteMaker::write() {
  const int choice = random_.below(100);
  if (choice < 35) {
    return insert_few();
  }
  if (choice < 40) {
    return insert_copies();
  }
  if (choice < 82) {
    return update();
  }
  return "DELETE FROM " + table_.name + clause(" WHERE ", filter());
}

Value WriteMaker::value_for(const Term& column) {
  return !column.not_null && random_.percent(15) ? Value() : column.domain.draw(random_);
}

Values WriteMaker::row() {
  Values row;
  for (const Term& column : table_.columns) {
    row.push_back(value_for(column));
  }
  // The other IDs lack their row's gene, as imported ones do.
  if (table_.key_source == KeySource::Gene && random_.percent(60)) {
    const std::size_t id = table_.key.front().position;
    const std::int64_t milliseconds = random_.below(table_.columns[id].domain.size);
    row[id] = milliseconds << 23 | gene_of(row[table_.shard_key.front().position]) << 13;
  }
  return row;
}

Sql WriteMaker::insert(const std::vector<Values>& rows) {
  Sql tuples;
  for (const Values& row : rows) {
    const char* before = tuples.empty() ? "(" : ", (";
    for (const Value& value : row) {
      tuples += std::exchange(before, ", ");
      tuples += make_.constant(value);
    }
    tuples += ")";
  }
  return "INSERT INTO " + table_.name + " VALUES " + tuples;
}

Sql WriteMaker::insert_few() {
  std::vector<Values> rows(random_.one_of({1, 1, 2, 3, 6}));
  for (Values& values : rows) {
    values = row();
  }
  if (random_.percent(8)) {
    rows.push_back(rows.front());
  }
  if (table_.key_source == KeySource::Given && random_.percent(8)) {
    random_.pick(rows.back()) = {};
  }
  return insert(rows);
}

/// The statement reads the table that it writes, and must not see its own rows.
Sql WriteMaker::insert_copies() {
  std::vector<Sql> items;
  for (const Term& column : table_.columns) {
    items.push_back(make_.changed(column).sql);
  }
  if (table_.key_source != KeySource::Given) {
    const std::size_t id = table_.key.front().position;
    items[id] = table_.columns[id].sql + " % 1000 + 50";
  }
  const Sql& first = table_.columns.front().sql;
  const Sql ties("", clause(", ", join(table_.tie_breakers())).theirs);
  return fill("INSERT INTO {} SELECT {} FROM {}{} ORDER BY {} LIMIT {}",
              {table_.name, join(items), table_.name, clause(" WHERE ", filter()), first + ties,
               make_.constant(random_.between(1, 4))});
}

Sql WriteMaker::new_value(const Term& column) {
  if (random_.percent(50)) {
    return make_.changed(column).sql;
  }
  const Term& other = random_.pick(table_.columns);
  if (other.domain.declared_type() == column.domain.declared_type() && !other.domain.extreme &&
      random_.percent(40)) {
    return other.sql;
  }
  return make_.constant(value_for(column));
}

/// SQLite checks UNIQUE after each row, and the standard after the statement, which lets keys trade
/// places. So SQLite takes all the changed rows out before it puts any back.
Sql WriteMaker::update() {
  const Terms changed = random_.sample(table_.columns, random_.one_of({1, 1, 2, 3}));
  std::vector<Sql> assignments;
  assignments.reserve(changed.size());
  for (const Term& column : changed) {
    assignments.push_back(column.sql + " = " + new_value(column));
  }
  const Sql set = " SET " + join(assignments);
  const Sql where = clause(" WHERE ", filter());

  Sql update = "UPDATE " + table_.name + set + where;
  const Sql& name = table_.name;
  update.theirs = join({"DROP TABLE IF EXISTS changed",
                        "CREATE TABLE changed AS SELECT rowid AS place, * FROM " + name + where,
                        "UPDATE changed" + set,
                        "DELETE FROM " + name + " WHERE rowid IN (SELECT place FROM changed)",
                        fill("INSERT INTO {} (rowid, {}) SELECT * FROM changed",
                             {name, join(sql_of(table_.columns))})},
                       "; ")
                      .theirs;
  return update;
}

/// Most writes change a few rows, and some change most of the table.
Sql WriteMaker::filter() {
  if (random_.percent(35)) {
    return QueryMaker(random_, random_).access(table_).filter;
  }
  const std::vector<Path> paths = table_.paths();
  const Terms columns =
      paths.empty() ? random_.sample(table_.columns, 2) : table_.terms_of(random_.pick(paths));
  std::vector<Sql> conditions;
  conditions.reserve(columns.size());
  for (const Term& column : columns) {
    conditions.push_back(make_.equality(column));
  }
  return join(conditions, " AND ");
}

}  // namespace ostraca::oracle
