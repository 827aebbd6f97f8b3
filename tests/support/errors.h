#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ostraca/error.h"
#include "support/catch.h"

namespace ostraca::test {

/// Checks that `action` throws an `Error` with this code and with `cause` in its message.
template <class Action>
void check_error(ErrorCode code, std::string_view cause, const Action& action) {
  std::optional<Error> thrown;
  try {
    action();
  } catch (const Error& error) {
    thrown = error;
  }
  INFO("expected an error that names: " << cause);
  REQUIRE(thrown.has_value());
  INFO("got: " << thrown->message());
  CHECK(thrown->code() == code);
  CHECK(thrown->message().find(cause) != std::string::npos);
}

}  // namespace ostraca::test
