#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "oracle/domain.h"
#include "oracle/sql.h"

// What the generators know of the schema.

namespace ostraca::oracle {

/// A column, or an expression over columns.
struct Term {
  Sql sql;
  Domain domain;
  bool not_null = false;
  /// What a column holds in a few rows, so that conditions can match something.
  std::vector<Value> samples;
};

/// The terms that an expression may use. A join would put those of several relations together.
using Terms = std::vector<Term>;

std::vector<Sql> sql_of(const Terms& terms);

struct IndexColumn {
  std::size_t position = 0;
  bool descending = false;
};

/// Columns by which rows can be found: a primary key, a shard key or an index.
using Path = std::vector<IndexColumn>;

struct Index {
  std::string name;
  Path columns;
  bool bitmap = false;
  Sql definition;  ///< SQLite has the UNIQUE ones alone.
};

/// The terms read the source table.
struct View {
  std::string source;
  Sql filter;
  Terms groups;
  Terms aggregates;
};

enum class KeySource { Given, Counter, Gene };

/// A table or a view.
struct Relation {
  std::string name;
  Terms columns;
  Path key;  ///< Empty for a hidden key, and for a view without GROUP BY.
  Path shard_key;
  KeySource key_source = KeySource::Given;
  std::size_t usual_rows = 0;
  std::vector<Index> indexes;
  std::optional<View> view;
  Sql definition;

  Terms terms_of(const Path& path) const;
  Terms bitmap_columns() const;
  /// The keys and the ordered indexes.
  std::vector<Path> paths() const;
  /// What SQLite must sort by to break ties as Ostraca does.
  std::vector<Sql> tie_breakers() const;
};

struct Schema {
  std::list<Relation> relations;

  std::vector<Relation*> tables();
  std::vector<Relation*> views();
  const Relation& find(const std::string& name) const;

  /// The statements that would create it.
  std::string to_string() const;
};

}  // namespace ostraca::oracle
