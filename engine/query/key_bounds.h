#pragma once

#include <span>
#include <vector>

#include "query/value_ranges.h"

namespace ostraca::query {

/// Turns conditions into ranges of a key: listed values for its first fields, then ranges of one
/// more. Borrows the conditions.
class KeyBounds {
 public:
  KeyBounds(std::span<const Field> fields, const Conditions& conditions);

  /// The leading fields that have one value, that have listed values, and that have any bound.
  std::size_t single_fields() const { return single_fields_; }
  std::size_t listed_fields() const { return listed_fields_; }
  std::size_t bounded_fields() const { return parts_.size(); }
  /// The most combinations of listed values.
  std::size_t most_prefixes() const { return most_prefixes_; }

  /// The conditions that the bounds use, and those that a key within them may still fail.
  Conditions used() const;
  const Conditions& unsettled() const { return unsettled_; }

  /// Ascending and disjoint; each `low` begins with the listed fields. Valid until the next call.
  std::span<KeyRange> compute(const Scope& scope);

 private:
  struct Part {
    Field field;
    Conditions conditions;
    const Expr* equal_to = nullptr;  ///< When the one condition is an equality.
  };

  bool extend_by_equality(const Part& part, const Scope& scope);
  void extend_by_ranges(const Part& part, const Scope& scope);

  std::vector<Part> parts_;
  Conditions unsettled_;
  std::size_t single_fields_ = 0;
  std::size_t listed_fields_ = 0;
  std::size_t most_prefixes_ = 1;
  std::vector<KeyRange> ranges_;
};

}  // namespace ostraca::query
