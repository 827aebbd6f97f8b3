#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "ostraca/ostraca.h"
#include "suite/request.h"

namespace ostraca::bench::load {

/// Makes the values of one parameter, or of several in a row. All threads share it.
struct Generator {
  using Add = std::function<void(workload::Random&, Request&)>;

  std::size_t width = 1;
  Add add;
  Add example;  ///< Stands in for an `add` that would use up a value, when the statement is
                ///< checked.
};

/// From what follows `@param`, such as "int 1 1000". Throws `std::invalid_argument`, or `Error`
/// for the query of a sample.
Generator make_generator(std::string_view description, const Database& database, double skew);

}  // namespace ostraca::bench::load
