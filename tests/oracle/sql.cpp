#include "oracle/sql.h"

#include "ostraca/statement.h"

namespace ostraca::oracle {
namespace {

std::string substitute(std::string pattern, std::initializer_list<Sql> parts,
                       std::string Sql::*dialect) {
  std::size_t position = 0;
  for (const Sql& part : parts) {
    position = pattern.find("{}", position);
    pattern.replace(position, 2, part.*dialect);
    position += (part.*dialect).size();
  }
  return pattern;
}

std::string sqlite_text(std::string_view text) {
  std::string quoted = "'";
  for (const char byte : text) {
    quoted.append(byte == '\'' ? 2 : 1, byte);
  }
  return quoted + "'";
}

std::string sqlite_literal(ValueView value) {
  switch (value.type()) {
    case Type::Decimal:
      return value.to_string() + "e0";
    case Type::Text:
    case Type::Date:
    case Type::Timestamp:
      return sqlite_text(value.to_string());
    default:
      return value.to_string();
  }
}

}  // namespace

Sql& Sql::operator+=(const Sql& more) {
  ours += more.ours;
  theirs += more.theirs;
  arguments.insert(arguments.end(), more.arguments.begin(), more.arguments.end());
  return *this;
}

std::string Sql::to_string() const {
  std::string text = ours + ";";
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    text += (index == 0 ? " -- with " : ", ") + quote_value(arguments[index]);
  }
  return text;
}

Sql operator+(Sql left, const Sql& right) {
  left += right;
  return left;
}

Sql fill(const Sql& pattern, std::initializer_list<Sql> parts) {
  Sql filled(substitute(pattern.ours, parts, &Sql::ours),
             substitute(pattern.theirs, parts, &Sql::theirs));
  for (const Sql& part : parts) {
    filled.arguments.insert(filled.arguments.end(), part.arguments.begin(), part.arguments.end());
  }
  return filled;
}

Sql join(const std::vector<Sql>& parts, const char* separator) {
  Sql joined;
  for (const Sql& part : parts) {
    if (!joined.empty() && !part.empty()) {
      joined += separator;
    }
    joined += part;
  }
  return joined;
}

Sql clause(const char* opening, const Sql& body) {
  return body.empty() ? Sql() : opening + body;
}

Sql literal(const Value& value) {
  return {quote_value(value), sqlite_literal(value)};
}

Sql parameter(const Value& value) {
  return {"?", sqlite_literal(value), {value}};
}

}  // namespace ostraca::oracle
