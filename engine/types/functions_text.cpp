#include <algorithm>

#include "types/scalar_function.h"
#include "types/utf8.h"
#include "types/value_errors.h"
#include "types/value_text.h"

namespace ostraca {
namespace {

using Call = ScalarFunction::Call;
using enum ScalarFunction::Takes;

ValueView keep_text(std::string_view text, const Call& call) {
  check_text_size(text.size());
  return call.arena.copy(text);
}

void append(std::string& text, std::string_view more) {
  check_text_size(text.size() + more.size());
  text += more;
}

/// Characters of a TEXT, bytes of a BLOB.
std::size_t length_of(ValueView value) {
  return value.type() == Type::Text ? utf8::count_chars(value.bytes()) : value.bytes().size();
}

ValueView length(const Call& call) {
  return length_of(call.args[0]);
}

ValueView octet_length(const Call& call) {
  return call.args[0].bytes().size();
}

ValueView lower(const Call& call) {
  return keep_text(utf8::to_lower(call.args[0].bytes()), call);
}

ValueView upper(const Call& call) {
  return keep_text(utf8::to_upper(call.args[0].bytes()), call);
}

/// In UTF-8 the bytes of a character never occur inside another, so a byte search finds it.
bool is_trimmed(std::string_view character, const Call& call) {
  const std::string_view unwanted = call.args.size() > 1 ? call.args[1].bytes() : " ";
  return unwanted.find(character) != std::string_view::npos;
}

std::string_view trim_start(std::string_view text, const Call& call) {
  while (!text.empty() && is_trimmed(utf8::char_at(text, 0), call)) {
    text.remove_prefix(utf8::char_at(text, 0).size());
  }
  return text;
}

std::string_view trim_end(std::string_view text, const Call& call) {
  while (!text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && utf8::is_continuation(text[last])) {
      --last;
    }
    if (!is_trimmed(text.substr(last), call)) {
      break;
    }
    text = text.substr(0, last);
  }
  return text;
}

ValueView trim(const Call& call) {
  return trim_end(trim_start(call.args[0].bytes(), call), call);
}

ValueView ltrim(const Call& call) {
  return trim_start(call.args[0].bytes(), call);
}

ValueView rtrim(const Call& call) {
  return trim_end(call.args[0].bytes(), call);
}

DataType same_kind(std::vector<Expr>& args) {
  return {args[0].type.kind};
}

/// As in SQLite, a negative start counts from the end and a negative length reaches backwards.
ValueView substring(const Call& call) {
  const ValueView whole = call.args[0];
  const Int128 size = length_of(whole);
  const Int128 start = call.args[1].integer();
  const Int128 from = start < 0 ? size + start : start - 1;
  const Int128 to = call.args.size() > 2 ? from + call.args[2].integer() : std::max(from, size);
  const auto offset_of = [&](Int128 position) {
    const auto inside = static_cast<std::size_t>(std::clamp<Int128>(position, 0, size));
    return whole.type() == Type::Text ? utf8::offset_of(whole.bytes(), inside) : inside;
  };
  const std::size_t begin = offset_of(std::min(from, to));
  return {whole.type(), whole.bytes().substr(begin, offset_of(std::max(from, to)) - begin)};
}

ValueView replace(const Call& call) {
  std::string_view rest = call.args[0].bytes();
  const std::string_view sought = call.args[1].bytes();
  if (sought.empty()) {
    return rest;
  }
  std::string result;
  for (std::size_t at = rest.find(sought); at != std::string_view::npos; at = rest.find(sought)) {
    append(result, rest.substr(0, at));
    append(result, call.args[2].bytes());
    rest.remove_prefix(at + sought.size());
  }
  append(result, rest);
  return keep_text(result, call);
}

ValueView position(const Call& call) {
  const ValueView whole = call.args[0];
  const std::size_t at = whole.bytes().find(call.args[1].bytes());
  if (at == std::string_view::npos) {
    return 0;
  }
  return length_of({whole.type(), whole.bytes().substr(0, at)}) + 1;
}

ValueView concat(const Call& call) {
  std::string result;
  for (const ValueView value : call.args) {
    if (!value.is_null()) {
      append(result, text_of(value, call.arena));
    }
  }
  return keep_text(result, call);
}

ValueView hex(const Call& call) {
  const ValueView value = call.args[0];
  const std::string_view bytes = value.has_bytes() ? value.bytes() : text_of(value, call.arena);
  return keep_text(utf8::to_upper(to_hex(bytes)), call);
}

constexpr auto kGivesText = ScalarFunction::returns<Type::Text>;
constexpr auto kGivesInteger = ScalarFunction::returns<Type::BigInt>;

constexpr ScalarFunction kTextFunctions[] = {
    {"LENGTH", 1, 1, {Bytes}, kGivesInteger, length},
    {"OCTET_LENGTH", 1, 1, {Bytes}, kGivesInteger, octet_length},
    {"LOWER", 1, 1, {Text}, kGivesText, lower},
    {"UPPER", 1, 1, {Text}, kGivesText, upper},
    {"TRIM", 1, 2, {Text, Text}, kGivesText, trim},
    {"LTRIM", 1, 2, {Text, Text}, kGivesText, ltrim},
    {"RTRIM", 1, 2, {Text, Text}, kGivesText, rtrim},
    {"SUBSTR", 2, 3, {Bytes, Integer, Integer}, same_kind, substring},
    {"REPLACE", 3, 3, {Text, Text, Text}, kGivesText, replace},
    {"INSTR", 2, 2, {Bytes, Bytes}, kGivesInteger, position},
    {"CONCAT", 1, ScalarFunction::kUnlimited, {Nullable, Nullable, Nullable}, kGivesText, concat},
    {"HEX", 1, 1, {}, kGivesText, hex},
};

}  // namespace

std::span<const ScalarFunction> text_functions() {
  return kTextFunctions;
}

}  // namespace ostraca
