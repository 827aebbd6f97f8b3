#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "types/expression.h"

namespace ostraca {

struct ScalarFunction {
  /// What an argument must be. A NULL suits any, and makes the result NULL without a call of `run`.
  enum class Takes : std::uint8_t {
    Any,
    Nullable,  ///< As Any, but `run` sees a NULL too.
    Number,
    Integer,
    Text,
    Bytes,  ///< TEXT or BLOB.
    Time,   ///< DATE or TIMESTAMP; TEXT is read as a TIMESTAMP.
  };

  /// One evaluation.
  struct Call {
    std::span<const ValueView> args;
    const DataType& type;
    Arena& arena;
  };

  static constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

  /// A `bind` for a result that is always of one type.
  template <Type kind>
  static DataType returns(std::vector<Expr>& /*args*/) {
    return {kind};
  }

  std::string_view name;
  std::size_t min_args = 0;
  std::size_t max_args = 0;
  std::array<Takes, 3> takes{};  ///< The last also applies to any further arguments.

  /// Gives the type of the result. May convert the arguments.
  DataType (*bind)(std::vector<Expr>& args) = nullptr;
  ValueView (*run)(const Call& call) = nullptr;

  Takes takes_at(std::size_t index) const { return takes[std::min(index, takes.size() - 1)]; }
};

// A function's number, which the catalog stores, is 100 times the position of its family in this
// list plus its own position in the family. Add new families and functions at the end.
std::span<const ScalarFunction> general_functions();
std::span<const ScalarFunction> number_functions();
std::span<const ScalarFunction> text_functions();
std::span<const ScalarFunction> time_functions();

const ScalarFunction& scalar_function(std::uint32_t number);

ValueView evaluate_call(const Expr& expr, const Scope& scope);

}  // namespace ostraca
