#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "ostraca/value.h"

namespace ostraca::oracle {

/// The rows of a query, a line each, in a form that both systems can give.
using Answer = std::vector<std::string>;

void append_value(std::string& line, ValueView value);

/// Thrown in place of a failed assertion, so that any thread can find one.
struct Mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws a `Mismatch` that starts with `claim` and shows the first rows that differ.
void expect_equal(std::span<const std::string> actual, std::span<const std::string> expected,
                  const std::string& claim);

}  // namespace ostraca::oracle
