#pragma once

#include <array>
#include <concepts>
#include <ranges>
#include <span>
#include <vector>

#include "ostraca/value.h"

namespace ostraca {

/// The values of a call, borrowed while it runs.
using Arguments = std::span<const ValueView>;

/// Lets a function take its values one by one, or as a single range of `Value` or `ValueView`.
template <class... Values>
requires(std::constructible_from<ValueView, const Values&>&&...)
    std::array<ValueView, sizeof...(Values)> as_arguments(const Values&... values) {
  return {ValueView(values)...};
}

template <std::ranges::range Range>
requires std::same_as<std::ranges::range_value_t<Range>, ValueView> Arguments
as_arguments(const Range& values) {
  return {values.begin(), values.end()};
}

template <std::ranges::range Range>
requires std::same_as<std::ranges::range_value_t<Range>, Value> std::vector<ValueView> as_arguments(
    const Range& values) {
  return {values.begin(), values.end()};
}

}  // namespace ostraca
