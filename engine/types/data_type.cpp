#include "types/data_type.h"

#include <fmt/core.h>

#include "types/decimal.h"

namespace ostraca {

std::string_view type_name(Type type) {
  switch (type) {
    case Type::Null:
      break;
    case Type::Boolean:
      return "BOOLEAN";
    case Type::BigInt:
      return "BIGINT";
    case Type::Double:
      return "DOUBLE";
    case Type::Decimal:
      return "DECIMAL";
    case Type::Text:
      return "TEXT";
    case Type::Blob:
      return "BLOB";
    case Type::Date:
      return "DATE";
    case Type::Timestamp:
      return "TIMESTAMP";
  }
  return "NULL";
}

std::string DataType::to_string() const {
  if (kind == Type::Decimal && precision != 0) {
    return fmt::format("DECIMAL({},{})", precision, scale);
  }
  if (kind == Type::Text && max_chars != 0) {
    return fmt::format("VARCHAR({})", max_chars);
  }
  return std::string(type_name(kind));
}

DataType type_of(ValueView value) {
  if (value.type() == Type::Decimal) {
    return decimal::widest_type(value.decimal().scale);
  }
  return {value.type()};
}

}  // namespace ostraca
