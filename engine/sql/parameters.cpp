#include "sql/parameters.h"

#include <algorithm>

#include "types/convert.h"
#include "types/expression_builder.h"

namespace ostraca::sql {

Parameters::Parameters(std::span<const ValueView> arguments) : types_(arguments.size()) {
  std::ranges::for_each(arguments, check_input);
  std::ranges::transform(arguments, types_.begin(), type_of);
}

Expr Parameters::typed(std::uint32_t index) {
  looked_at_.push_back(index);
  return make_parameter(index, types_[index]);
}

Expr Parameters::untyped(std::uint32_t index) const {
  return make_parameter(index, {});
}

Expr Parameters::clock() {
  reads_clock_ = true;
  return make_parameter(clock_index(), {Type::Timestamp});
}

void Parameters::hoist_conversions(Expr& operation) {
  for (Expr& operand : operation.args) {
    if (operand.op != Op::Convert || operand.args[0].op != Op::Parameter ||
        operand.args[0].index >= clock_index()) {
      continue;
    }
    // Equal conversions stay equal expressions, which GROUP BY relies on.
    conversions_of_.resize(types_.size());
    std::vector<std::uint32_t>& known = conversions_of_[operand.args[0].index];
    auto found = std::ranges::find_if(
        known, [&](std::uint32_t position) { return conversions_[position] == operand; });
    if (found == known.end()) {
      found = known.insert(found, static_cast<std::uint32_t>(conversions_.size()));
      conversions_.push_back(operand);
    }
    operand = make_parameter(clock_index() + 1 + *found, conversions_[*found].type);
  }
}

bool Parameters::fits(std::span<const ValueView> arguments) const {
  return std::ranges::all_of(looked_at_, [&](std::uint32_t index) {
    const ValueView value = arguments[index];
    return value.type() == types_[index].kind &&
           (value.type() != Type::Decimal || value.decimal().scale == types_[index].scale);
  });
}

const ValueView* Parameters::fill(std::span<const ValueView> arguments, storage::System& system) {
  text_.reset();
  values_.clear();
  for (const ValueView argument : arguments) {
    if (argument.type() != Type::BigInt) {
      check_input(argument);
    }
    values_.push_back(text_.keep(argument));
  }
  values_.push_back(reads_clock_ ? ValueView(system.now()) : ValueView());
  for (const Expr& conversion : conversions_) {
    values_.push_back(evaluate(conversion, {nullptr, values_.data(), &text_}));
  }
  return values_.data();
}

}  // namespace ostraca::sql
