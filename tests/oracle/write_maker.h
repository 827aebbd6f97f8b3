#pragma once

#include "oracle/expression_maker.h"

namespace ostraca::oracle {

using Values = std::vector<Value>;

/// Makes random writes to one table. Some break a constraint.
class WriteMaker {
 public:
  WriteMaker(Random& random, const Relation& table);

  /// An INSERT, an UPDATE or a DELETE. SQLite's side may be several statements.
  Sql write();

  /// It has no NULL in a NOT NULL column, but its keys may be taken.
  Values row();
  Sql insert(const std::vector<Values>& rows);

 private:
  Value value_for(const Term& column);
  Sql new_value(const Term& column);
  Sql filter();
  Sql insert_few();
  Sql insert_copies();
  Sql update();

  Random& random_;
  const Relation& table_;
  ExpressionMaker make_;
};

}  // namespace ostraca::oracle
