#include "ostraca/row.h"

#include <algorithm>

#include "catalog/table.h"
#include "types/fail.h"

namespace ostraca {

Row::Row(const Row& other) : columns_(other.columns_) {
  std::size_t bytes = other.values_.size_bytes();
  for (const ValueView& value : other) {
    bytes += value.has_bytes() ? value.bytes().size() : 0;
  }
  // One block holds the values, then their text.
  owned_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  auto* copy = reinterpret_cast<ValueView*>(owned_.get());
  char* text = reinterpret_cast<char*>(copy + other.size());
  values_ = {copy, other.size()};
  for (ValueView value : other) {
    if (value.has_bytes()) {
      char* start = std::exchange(text, std::ranges::copy(value.bytes(), text).out);
      value = {value.type(), std::string_view(start, text)};
    }
    std::construct_at(copy++, value);
  }
}

Row::Row(Row&& other) noexcept
    : values_(std::exchange(other.values_, {})),
      columns_(std::move(other.columns_)),
      owned_(std::move(other.owned_)) {}

Row& Row::operator=(Row other) noexcept {
  values_ = other.values_;
  columns_ = std::move(other.columns_);
  owned_ = std::move(other.owned_);
  return *this;
}

std::span<const Column> Row::columns() const {
  return columns_ ? std::span(*columns_) : std::span<const Column>();
}

const ValueView& Row::operator[](std::string_view name) const {
  for (std::size_t position = 0; position < size(); ++position) {
    if (catalog::same_name((*columns_)[position].name, name)) {
      return values_[position];
    }
  }
  fail_no_column(name);
}

void Row::fail_no_column(std::string_view column) const {
  std::string known;
  for (const Column& other : columns()) {
    known.append(known.empty() ? "" : ", ").append(other.name);
  }
  fail(ErrorCode::Schema, "the row has no column {}; its columns are: {}", column, known);
}

}  // namespace ostraca
