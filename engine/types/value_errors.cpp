#include "types/value_errors.h"

#include "types/fail.h"
#include "types/limits.h"
#include "types/utf8.h"

namespace ostraca {

std::string mention(ValueView value) {
  constexpr std::size_t kShownChars = 48;
  if (!value.has_bytes()) {
    return value.to_string();
  }
  const std::string_view bytes = value.bytes();
  const bool is_text = value.type() == Type::Text && utf8::is_valid(bytes);
  const std::string_view shown =
      bytes.substr(0, is_text ? utf8::offset_of(bytes, kShownChars) : kShownChars / 2);
  std::string text =
      is_text ? fmt::format("'{}'", shown) : ValueView(Type::Blob, shown).to_string();
  if (shown.size() < bytes.size()) {
    text.insert(text.size() - 1, "...");
  }
  return text;
}

void fail_conversion(ValueView value, std::string_view type) {
  fail(ErrorCode::Type, "cannot convert {} {} to {}", type_name(value.type()), mention(value),
       type);
}

void fail_range(ValueView value, std::string_view type) {
  fail(ErrorCode::Overflow, "{} is out of range for {}", mention(value), type);
}

void check_text_size(std::size_t bytes) {
  if (bytes > kMaxRowBytes) {
    fail(ErrorCode::Limit, "the computed text is longer than the limit of {} bytes", kMaxRowBytes);
  }
}

}  // namespace ostraca
