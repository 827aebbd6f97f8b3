#pragma once

#include "oracle/schema.h"

namespace ostraca::oracle {

/// Makes random definitions, each with a name of its own that starts with its kind: `table`,
/// `view`, `index` or `bitmap`.
class SchemaMaker {
 public:
  explicit SchemaMaker(Random& random) : random_(random) {}

  /// Its key has room for `usual_rows`.
  Relation table(std::size_t usual_rows);
  Relation view(const Relation& table);
  Index index(const Relation& relation);

 private:
  std::string new_name(const std::string& kind);
  Domain many_values(std::size_t rows);
  Domain few_values();
  void choose_key(Relation& table);
  std::string choose_placement(Relation& table);
  Path some_columns(const Relation& relation, int most);
  Index bitmap_index(const Relation& table);

  Random& random_;
  int names_ = 0;
};

}  // namespace ostraca::oracle
