#include <algorithm>
#include <cmath>

#include "types/arithmetic.h"
#include "types/compare.h"
#include "types/decimal.h"
#include "types/fail.h"
#include "types/number.h"
#include "types/scalar_function.h"

namespace ostraca {
namespace {

using Call = ScalarFunction::Call;
using decimal::Rounding;
using enum ScalarFunction::Takes;

// No number has a digit this far from the point.
constexpr std::int64_t kMaxPlaces = 400;

int clamp_places(ValueView places) {
  return static_cast<int>(std::clamp(places.integer(), -kMaxPlaces, kMaxPlaces));
}

ValueView in_range(std::optional<ValueView> result, std::string_view name, const Call& call) {
  if (!result) {
    fail(ErrorCode::Overflow, "{} of {} overflows {}", name, call.args[0].to_string(),
         call.type.to_string());
  }
  return *result;
}

DataType same_type(std::vector<Expr>& args) {
  return args[0].type;
}

DataType whole_type(std::vector<Expr>& args) {
  return args[0].type.kind == Type::Decimal ? decimal::widest_type(0) : args[0].type;
}

/// A DECIMAL sheds the rounded places only when their number is a constant.
DataType rounded_type(std::vector<Expr>& args) {
  const DataType& type = args[0].type;
  if (type.kind != Type::Decimal || args.size() == 1) {
    return whole_type(args);
  }
  const ValueView places = args[1].constant;
  return decimal::widest_type(places.is_null() ? type.scale
                                               : std::min<int>(type.scale, clamp_places(places)));
}

/// A DOUBLE rounds as its shortest form does, so 2.675 goes up as it appears it should.
ValueView round_to(int places, Rounding rounding, std::string_view name, const Call& call) {
  Decimal number = decimal::from_number(call.args[0]);
  if (places < number.scale) {
    number = {decimal::rescale(number, places, rounding).value(), places};
  }
  if (call.type.kind == Type::Double) {
    return in_range(checked_double(decimal::to_double(number)), name, call);
  }
  return in_range(checked_units(decimal::rescale(number, call.type.scale), call.type), name, call);
}

ValueView round_number(const Call& call) {
  const int places = call.args.size() > 1 ? clamp_places(call.args[1]) : 0;
  return round_to(places, Rounding::HalfAwayFromZero, "ROUND", call);
}

ValueView floor_number(const Call& call) {
  return round_to(0, Rounding::Floor, "FLOOR", call);
}

ValueView ceil_number(const Call& call) {
  return round_to(0, Rounding::Ceiling, "CEIL", call);
}

ValueView sign(const Call& call) {
  return std::clamp(compare(call.args[0], 0), -1, 1);
}

ValueView absolute(const Call& call) {
  return compare(call.args[0], 0) < 0 ? negate(call.args[0]) : call.args[0];
}

/// As in SQLite, a result that is not a real number is NULL; so is a division by zero.
ValueView power(const Call& call) {
  const double base = real_of(call.args[0]);
  const double exponent = real_of(call.args[1]);
  const double result = std::pow(base, exponent);
  if (std::isnan(result) || (base == 0 && exponent < 0)) {
    return {};
  }
  return in_range(checked_double(result), "POWER", call);
}

ValueView square_root(const Call& call) {
  return checked_double(std::sqrt(real_of(call.args[0]))).value_or(ValueView());
}

constexpr ScalarFunction kNumberFunctions[] = {
    {"ABS", 1, 1, {Number}, same_type, absolute},
    {"SIGN", 1, 1, {Number}, ScalarFunction::returns<Type::BigInt>, sign},
    {"ROUND", 1, 2, {Number, Integer}, rounded_type, round_number},
    {"FLOOR", 1, 1, {Number}, whole_type, floor_number},
    {"CEIL", 1, 1, {Number}, whole_type, ceil_number},
    {"POWER", 2, 2, {Number, Number}, ScalarFunction::returns<Type::Double>, power},
    {"SQRT", 1, 1, {Number}, ScalarFunction::returns<Type::Double>, square_root},
};

}  // namespace

std::span<const ScalarFunction> number_functions() {
  return kNumberFunctions;
}

}  // namespace ostraca
