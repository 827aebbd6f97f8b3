#include "ostraca/value.h"

#include "types/convert.h"
#include "types/data_type.h"
#include "types/fail.h"
#include "types/temporal.h"
#include "types/value_errors.h"

namespace ostraca {

ValueView ValueView::convert_or_fail(Type wanted) const {
  if (has_bytes() && (wanted == Type::Text || wanted == Type::Blob)) {
    return {wanted, bytes()};
  }
  const DataType type = {wanted};
  if (type_of(*this).is_number() && (wanted == Type::BigInt || wanted == Type::Double)) {
    Arena unused;
    return convert(*this, type, unused);
  }
  if (type_ == Type::BigInt && wanted == Type::Decimal) {
    return Decimal{integer(), 0};
  }
  if (type_ == Type::Date && wanted == Type::Timestamp) {
    return temporal::to_timestamp(*this);
  }
  if (is_null()) {
    fail(ErrorCode::Type, "cannot read NULL as {}; ask for a std::optional", type_name(wanted));
  }
  fail(ErrorCode::Type, "cannot read {} {} as {}", type_name(type_), mention(*this),
       type_name(wanted));
}

void ValueView::fail_out_of_range(const std::string& number) {
  fail(ErrorCode::Overflow, "{} is out of range for the integer type", number);
}

bool operator==(const ValueView& left, const ValueView& right) {
  if (left.type() != right.type()) {
    return false;
  }
  switch (left.type()) {
    case Type::Null:
      return true;
    case Type::Double:
      return left.real() == right.real();
    case Type::Decimal:
      return left.decimal() == right.decimal();
    case Type::Text:
    case Type::Blob:
      return left.bytes() == right.bytes();
    default:
      return left.integer() == right.integer();
  }
}

}  // namespace ostraca
