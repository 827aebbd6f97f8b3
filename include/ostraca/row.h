#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ostraca/report.h"
#include "ostraca/value.h"

namespace ostraca {

namespace api {
class Execution;
}

/// One row of a result. The row that a `Result` hands out borrows its values until the result
/// moves on; a copy of it owns them. Any number of threads may read a row.
class Row {
 public:
  Row() = default;
  Row(const Row& other);
  Row(Row&& other) noexcept;
  Row& operator=(Row other) noexcept;
  ~Row() = default;

  std::size_t size() const { return values_.size(); }
  std::span<const Column> columns() const;
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

  /// A column by its position from 0, or by its name in any letter case. Throws if there is none.
  template <std::integral Position>
  const ValueView& operator[](Position position) const {
    if (static_cast<std::size_t>(position) >= size()) {
      fail_no_column(std::to_string(position));
    }
    return values_[static_cast<std::size_t>(position)];
  }
  const ValueView& operator[](std::string_view name) const;

  /// The column as `T`, by the rules of `ValueView::as`.
  template <class T, class PositionOrName>
  T get(const PositionOrName& column) const {
    return (*this)[column].template as<T>();
  }

  template <class PositionOrName>
  bool is_null(const PositionOrName& column) const {
    return (*this)[column].is_null();
  }

 private:
  friend class api::Execution;

  [[noreturn]] void fail_no_column(std::string_view column) const;

  std::span<const ValueView> values_;
  std::shared_ptr<const std::vector<Column>> columns_;
  std::unique_ptr<std::byte[]> owned_;
};

}  // namespace ostraca
