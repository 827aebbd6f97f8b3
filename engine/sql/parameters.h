#pragma once

#include <span>
#include <vector>

#include "storage/system.h"
#include "types/expression.h"

namespace ostraca::sql {

/// A compiled statement's parameters: the caller's arguments, then the statement's time, then the
/// conversions of arguments, which are worked out once for each run rather than for each row.
///
/// Expressions are typed, so a statement is bound for the types of the arguments that it looked at.
class Parameters {
 public:
  explicit Parameters(std::span<const ValueView> arguments);

  Expr typed(std::uint32_t index);
  /// For a place that takes a value of any type, and checks it when it comes.
  Expr untyped(std::uint32_t index) const;
  Expr clock();
  std::uint32_t clock_index() const { return static_cast<std::uint32_t>(types_.size()); }

  /// Replaces those of the operands that convert an argument.
  void hoist_conversions(Expr& operation);

  bool fits(std::span<const ValueView> arguments) const;

  /// Checks and copies the arguments. Valid until `clear`.
  const ValueView* fill(std::span<const ValueView> arguments, storage::System& system);
  void clear() { text_.reset(); }

 private:
  std::vector<DataType> types_;
  std::vector<std::uint32_t> looked_at_;
  bool reads_clock_ = false;
  std::vector<Expr> conversions_;
  std::vector<std::vector<std::uint32_t>> conversions_of_;  ///< By argument.
  std::vector<ValueView> values_;
  Arena text_;
};

}  // namespace ostraca::sql
