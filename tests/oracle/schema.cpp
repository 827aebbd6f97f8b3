#include "oracle/schema.h"

#include <algorithm>

namespace ostraca::oracle {
namespace {

std::vector<Relation*> of_kind(std::list<Relation>& relations, bool views) {
  std::vector<Relation*> found;
  for (Relation& relation : relations) {
    if (relation.view.has_value() == views) {
      found.push_back(&relation);
    }
  }
  return found;
}

}  // namespace

std::vector<Sql> sql_of(const Terms& terms) {
  std::vector<Sql> parts;
  for (const Term& term : terms) {
    parts.push_back(term.sql);
  }
  return parts;
}

Terms Relation::terms_of(const Path& path) const {
  Terms terms;
  for (const IndexColumn& column : path) {
    terms.push_back(columns[column.position]);
  }
  return terms;
}

Terms Relation::bitmap_columns() const {
  Terms terms;
  for (const Index& index : indexes) {
    if (index.bitmap) {
      terms.push_back(columns[index.columns.front().position]);
    }
  }
  return terms;
}

std::vector<Path> Relation::paths() const {
  std::vector<Path> paths = {key, shard_key};
  for (const Index& index : indexes) {
    if (!index.bitmap) {
      paths.push_back(index.columns);
    }
  }
  std::erase_if(paths, [](const Path& path) { return path.empty(); });
  return paths;
}

std::vector<Sql> Relation::tie_breakers() const {
  if (key.empty() && !view) {
    return {"rowid"};  // Like a hidden key, it rises in the order of insertion.
  }
  return sql_of(terms_of(key));
}

std::vector<Relation*> Schema::tables() {
  return of_kind(relations, false);
}

std::vector<Relation*> Schema::views() {
  return of_kind(relations, true);
}

const Relation& Schema::find(const std::string& name) const {
  return *std::ranges::find(relations, name, &Relation::name);
}

std::string Schema::to_string() const {
  std::string text;
  for (const Relation& relation : relations) {
    text += relation.definition.ours + ";\n";
    for (const Index& index : relation.indexes) {
      text += index.definition.ours + ";\n";
    }
  }
  return text;
}

}  // namespace ostraca::oracle
