#include "oracle/schema_maker.h"

#include <algorithm>

#include "oracle/expression_maker.h"

namespace ostraca::oracle {
namespace {

using enum Type;

constexpr std::int64_t kMostBitmapValues = 40;

Path all_columns(const Relation& relation) {
  Path path;
  for (std::size_t position = 0; position < relation.columns.size(); ++position) {
    path.push_back({position});
  }
  return path;
}

bool has_column(const Path& path, std::size_t position) {
  return std::ranges::find(path, position, &IndexColumn::position) != path.end();
}

Path without(Path path, const Path& unwanted) {
  std::erase_if(path, [&](IndexColumn column) { return has_column(unwanted, column.position); });
  return path;
}

Path followed_by(Path path, const Path& more) {
  const Path rest = without(more, path);
  path.insert(path.end(), rest.begin(), rest.end());
  return path;
}

std::string column_list(const Relation& relation, const Path& path) {
  std::vector<Sql> names;
  for (const IndexColumn& column : path) {
    names.push_back(relation.columns[column.position].sql + (column.descending ? " DESC" : ""));
  }
  return "(" + join(names).ours + ")";
}

Sql table_elements(const Relation& table) {
  std::vector<Sql> elements;
  for (const Term& column : table.columns) {
    const Sql type(column.domain.declared_type(), column.domain.sqlite_type());
    elements.push_back(column.sql + " " + type + (column.not_null ? " NOT NULL" : ""));
  }
  if (table.key_source == KeySource::Counter) {
    elements[table.key.front().position].ours += " AUTO_INCREMENT";
  }
  if (!table.key.empty()) {
    elements.emplace_back("PRIMARY KEY " + column_list(table, table.key));
  }
  return join(elements);
}

}  // namespace

std::string SchemaMaker::new_name(const std::string& kind) {
  return kind + "_" + std::to_string(++names_);
}

Domain SchemaMaker::many_values(std::size_t rows) {
  const Type type = random_.one_of({BigInt, BigInt, Double, Decimal, Text, Blob, Date, Timestamp});
  return Domain::random(random_, type, 3 * static_cast<std::int64_t>(rows) + 20);
}

Domain SchemaMaker::few_values() {
  const Type type =
      random_.one_of({BigInt, BigInt, Double, Decimal, Text, Text, Blob, Boolean, Date, Timestamp});
  return Domain::random(random_, type, random_.one_of({2, 4, 7, 12, 40, 200}));
}

Path SchemaMaker::some_columns(const Relation& relation, int most) {
  return random_.sample(all_columns(relation), random_.between(1, most));
}

Relation SchemaMaker::table(std::size_t usual_rows) {
  Relation table = {.name = new_name("table"), .usual_rows = usual_rows};
  const std::size_t width = random_.between(3, 8);
  for (std::size_t position = 0; position < width; ++position) {
    const Domain domain = random_.percent(20) ? many_values(usual_rows) : few_values();
    table.columns.push_back({"c" + std::to_string(position), domain, random_.percent(25)});
  }
  choose_key(table);
  const Sql placement(choose_placement(table), "");
  table.definition = fill("CREATE TABLE {} ({}){}", {table.name, table_elements(table), placement});
  return table;
}

void SchemaMaker::choose_key(Relation& table) {
  if (random_.percent(15)) {
    return;
  }
  table.key = some_columns(table, random_.one_of({1, 3}));
  Domain& distinguishing = table.columns[random_.pick(table.key).position].domain;
  distinguishing = many_values(table.usual_rows);
  for (const IndexColumn& column : table.key) {
    table.columns[column.position].not_null = true;
  }
  if (table.key.size() == 1 && random_.percent(50)) {
    table.key_source = random_.percent(70) ? KeySource::Gene : KeySource::Counter;
    distinguishing = {.size = distinguishing.size, .extreme = table.key_source == KeySource::Gene};
  }
}

std::string SchemaMaker::choose_placement(Relation& table) {
  if (table.key_source == KeySource::Gene) {
    table.shard_key = random_.sample(without(all_columns(table), table.key), 1);
    const bool low_bits =
        table.terms_of(table.shard_key).front().domain.type == BigInt && random_.percent(40);
    return " SHARD BY GENE " + column_list(table, table.shard_key) +
           (low_bits ? " WITH (gene = 'low_bits')" : "");
  }
  if (random_.percent(25)) {
    table.shard_key = table.key;
    return "";
  }
  const bool inside_key = !table.key.empty() && random_.percent(40);
  table.shard_key =
      inside_key ? random_.sample(table.key, random_.between(1, 2)) : some_columns(table, 2);
  return " SHARD BY HASH " + column_list(table, table.shard_key);
}

Relation SchemaMaker::view(const Relation& table) {
  ExpressionMaker make(random_, random_, 0);
  View view = {.source = table.name};
  if (random_.percent(30)) {
    view.filter = make.condition(table.columns, 1);
  }
  if (random_.percent(85)) {
    view.groups = make.scalars(table.columns, 3);
  }
  for (int count = random_.between(1, 4); count > 0; --count) {
    view.aggregates.push_back(make.aggregate(table.columns, true));
  }

  Relation relation = {.name = new_name("view"), .columns = view.groups, .view = view};
  relation.key = all_columns(relation);
  relation.columns.insert(relation.columns.end(), view.aggregates.begin(), view.aggregates.end());
  std::vector<Sql> items;
  for (Term& column : relation.columns) {
    const Sql name = "v" + std::to_string(items.size());
    items.push_back(column.sql + " AS " + name);
    column.sql = name;
  }
  relation.definition =
      fill({"CREATE MATERIALIZED VIEW {} AS ", "CREATE VIEW {} AS "}, {relation.name}) + "SELECT " +
      join(items) + " FROM " + table.name + clause(" WHERE ", view.filter) +
      clause(" GROUP BY ", join(sql_of(view.groups)));
  return relation;
}

Index SchemaMaker::bitmap_index(const Relation& table) {
  Path columns = random_.shuffled(all_columns(table));
  std::stable_partition(columns.begin(), columns.end(), [&](IndexColumn column) {
    return table.columns[column.position].domain.size <= kMostBitmapValues;
  });
  Index index = {.name = new_name("bitmap"), .columns = {columns.front()}, .bitmap = true};
  index.definition.ours = "CREATE BITMAP INDEX " + index.name + " ON " + table.name + " " +
                          column_list(table, index.columns);
  return index;
}

Index SchemaMaker::index(const Relation& relation) {
  if (!relation.view && random_.percent(35)) {
    return bitmap_index(relation);
  }
  Index index = {.name = new_name("index"), .columns = some_columns(relation, 3)};
  if (random_.percent(25)) {
    index.columns = followed_by(relation.shard_key, index.columns);
  }
  const bool unique = !relation.view && random_.percent(20);
  if (unique && relation.usual_rows > 100) {
    // With few values, a UNIQUE index would keep the table from growing.
    const auto size = [&](IndexColumn at) { return relation.columns[at.position].domain.size; };
    index.columns = followed_by(index.columns, {std::ranges::max(all_columns(relation), {}, size)});
  }
  for (IndexColumn& column : index.columns) {
    column.descending = random_.percent(35);
  }
  const Path included = without(some_columns(relation, 2), index.columns);
  const std::string kind = relation.view ? "" : random_.one_of({"", "LOCAL ", "GLOBAL "});
  const std::string rest =
      "INDEX " + index.name + " ON " + relation.name + " " + column_list(relation, index.columns);
  index.definition = unique ? Sql("CREATE UNIQUE " + kind + rest, "CREATE UNIQUE " + rest)
                            : Sql("CREATE " + kind + rest, "");
  if (!included.empty() && random_.percent(30)) {
    index.definition.ours += " INCLUDE " + column_list(relation, included);
  }
  return index;
}

}  // namespace ostraca::oracle
