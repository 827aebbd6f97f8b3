#include <algorithm>

#include "types/coercion.h"
#include "types/compare.h"
#include "types/scalar_function.h"

namespace ostraca {
namespace {

using Call = ScalarFunction::Call;
using enum ScalarFunction::Takes;

DataType bind_nullif(std::vector<Expr>& args) {
  adapt_value(args[0], args[1].type);
  adapt_comparand(args[1], args[0]);
  check_comparable(args[0].type, args[1].type);
  return args[0].type;
}

ValueView null_if(const Call& call) {
  return compare(call.args[0], call.args[1]) == 0 ? ValueView() : call.args[0];
}

DataType bind_least(std::vector<Expr>& args) {
  return unify(args, "LEAST");
}

DataType bind_greatest(std::vector<Expr>& args) {
  return unify(args, "GREATEST");
}

bool precedes(ValueView left, ValueView right) {
  return compare(left, right) < 0;
}

ValueView least(const Call& call) {
  return *std::min_element(call.args.begin(), call.args.end(), precedes);
}

ValueView greatest(const Call& call) {
  return *std::max_element(call.args.begin(), call.args.end(), precedes);
}

ValueView name_type(const Call& call) {
  return type_name(call.args[0].type());
}

constexpr ScalarFunction kGeneralFunctions[] = {
    {"NULLIF", 2, 2, {Any, Nullable}, bind_nullif, null_if},
    {"LEAST", 1, ScalarFunction::kUnlimited, {}, bind_least, least},
    {"GREATEST", 1, ScalarFunction::kUnlimited, {}, bind_greatest, greatest},
    {"TYPEOF", 1, 1, {Nullable}, ScalarFunction::returns<Type::Text>, name_type},
};

}  // namespace

std::span<const ScalarFunction> general_functions() {
  return kGeneralFunctions;
}

}  // namespace ostraca
