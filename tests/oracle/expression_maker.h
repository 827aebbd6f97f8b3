#pragma once

#include "oracle/schema.h"

namespace ostraca::oracle {

/// Makes the random expressions of one statement. None of them can fail, and both systems give
/// each the same value.
///
/// Every choice comes from `shape`, except the values of constants. So one seed of `shape` gives
/// the same statement again with other arguments, which is how a reused plan is tested.
class ExpressionMaker {
 public:
  /// `parameter_percent` of the constants are parameters.
  ExpressionMaker(Random& shape, Random& values, int parameter_percent)
      : shape_(shape), values_(values), parameter_percent_(parameter_percent) {}

  Sql constant(const Value& value);

  /// A column or a function of columns. It has no parameters, so it can be a group.
  Term scalar(const Terms& columns);
  /// Between 1 and `most` different scalars.
  Terms scalars(const Terms& columns, int most);
  /// A function of the term that has the same type, or else the term.
  Term changed(const Term& term);
  /// With `for_view`, only one that a view can maintain.
  Term aggregate(const Terms& columns, bool for_view);

  /// A tree of AND, OR and NOT over tests of the terms, at most `depth` deep.
  Sql condition(const Terms& terms, int depth);
  /// As `condition`, but functions of the columns are tested too.
  Sql free_condition(const Terms& columns);
  /// Equality, IN or IS NULL. Those of one statement tend to describe the same row.
  Sql equality(const Term& term);
  Sql range(const Term& term);

 private:
  Term apply_function(const Term& term, bool keep_type);
  Term arithmetic(const Term& left, const Terms& columns);
  Sql test(const Terms& terms);
  Sql like(const Term& term);
  Sql in_list(const Term& term);
  Sql comparand(const Term& term, std::size_t sample);
  Sql comparand(const Term& term);
  Sql retyped(const Value& value);

  Random& shape_;
  Random& values_;
  int parameter_percent_;
};

}  // namespace ostraca::oracle
