#include "types/bytes.h"

#include "types/fail.h"

namespace ostraca {

void fail_malformed() {
  fail(ErrorCode::Damaged, "a stored record is malformed");
}

}  // namespace ostraca
