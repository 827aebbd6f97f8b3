#include "types/calendar.h"
#include "types/scalar_function.h"
#include "types/temporal.h"

namespace ostraca {
namespace {

using calendar::Part;
using Call = ScalarFunction::Call;
using enum ScalarFunction::Takes;

/// Every function here takes the time as its last argument.
Timestamp time_of(const Call& call) {
  return temporal::to_timestamp(call.args.back());
}

ValueView date(const Call& call) {
  return temporal::day_of(time_of(call));
}

ValueView datetime(const Call& call) {
  return time_of(call);
}

/// Reports a misspelt constant even if no row ever reaches the call.
void check_name(const Expr& name, Part (*look_up)(std::string_view)) {
  if (!name.constant.is_null()) {
    look_up(name.constant.view().bytes());
  }
}

DataType bind_date_trunc(std::vector<Expr>& args) {
  check_name(args[0], calendar::unit_named);
  return args[1].type;
}

ValueView date_trunc(const Call& call) {
  const Part unit = calendar::unit_named(call.args[0].bytes());
  const Timestamp start = calendar::truncate(unit, time_of(call));
  return call.type.kind == Type::Date ? ValueView(temporal::day_of(start)) : ValueView(start);
}

DataType bind_date_part(std::vector<Expr>& args) {
  check_name(args[0], calendar::part_named);
  return {Type::BigInt};
}

ValueView date_part(const Call& call) {
  return calendar::extract(calendar::part_named(call.args[0].bytes()), time_of(call));
}

template <Part part>
ValueView extract_part(const Call& call) {
  return calendar::extract(part, time_of(call));
}

ValueView format_time(const Call& call) {
  return call.arena.copy(calendar::format(call.args[0].bytes(), time_of(call)));
}

constexpr ScalarFunction kTimeFunctions[] = {
    {"DATE", 1, 1, {Time}, ScalarFunction::returns<Type::Date>, date},
    {"DATETIME", 1, 1, {Time}, ScalarFunction::returns<Type::Timestamp>, datetime},
    {"DATE_TRUNC", 2, 2, {Text, Time}, bind_date_trunc, date_trunc},
    {"DATE_PART", 2, 2, {Text, Time}, bind_date_part, date_part},
    {"YEAR", 1, 1, {Time}, ScalarFunction::returns<Type::BigInt>, extract_part<Part::Year>},
    {"MONTH", 1, 1, {Time}, ScalarFunction::returns<Type::BigInt>, extract_part<Part::Month>},
    {"DAY", 1, 1, {Time}, ScalarFunction::returns<Type::BigInt>, extract_part<Part::Day>},
    {"HOUR", 1, 1, {Time}, ScalarFunction::returns<Type::BigInt>, extract_part<Part::Hour>},
    {"MINUTE", 1, 1, {Time}, ScalarFunction::returns<Type::BigInt>, extract_part<Part::Minute>},
    {"SECOND", 1, 1, {Time}, ScalarFunction::returns<Type::BigInt>, extract_part<Part::Second>},
    {"STRFTIME", 2, 2, {Text, Time}, ScalarFunction::returns<Type::Text>, format_time},
};

}  // namespace

std::span<const ScalarFunction> time_functions() {
  return kTimeFunctions;
}

}  // namespace ostraca
