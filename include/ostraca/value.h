#pragma once

#include <bit>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ostraca {

enum class Type : std::uint8_t {
  Null,
  Boolean,
  BigInt,
  Double,
  Decimal,
  Text,
  Blob,
  Date,
  Timestamp
};

/// The SQL spelling, such as "BIGINT".
std::string_view type_name(Type type);

__extension__ using Int128 = __int128;
using Blob = std::vector<std::byte>;
using BlobView = std::span<const std::byte>;
using Date = std::chrono::sys_days;
using Timestamp = std::chrono::sys_time<std::chrono::microseconds>;

/// The exact number `units / 10^scale`, of up to 38 digits.
struct Decimal {
  Int128 units = 0;
  int scale = 0;

  /// Reads text such as "59.90", keeping its scale. Throws `Error` on anything else.
  static Decimal parse(std::string_view text);
  std::string to_string() const;

  /// Compares by value, so 2.5 equals 2.50.
  friend bool operator==(const Decimal& left, const Decimal& right);
};

/// One SQL value that borrows its text or bytes, as `std::string_view` does. Cheap to copy.
class ValueView {
 public:
  ValueView() = default;
  ValueView(std::nullptr_t) {}
  ValueView(std::nullopt_t) {}
  template <std::same_as<bool> T>
  ValueView(T value) : low_(value ? 1 : 0), type_(Type::Boolean) {}
  template <std::integral T>
  requires(!std::same_as<T, bool>) ValueView(T value) : low_(widen(value)), type_(Type::BigInt) {}
  ValueView(double value) : low_(std::bit_cast<std::int64_t>(value)), type_(Type::Double) {}
  ValueView(const Decimal& value)
      : low_(static_cast<std::int64_t>(value.units)),
        high_(static_cast<std::int64_t>(value.units >> 64)),
        type_(Type::Decimal),
        scale_(value.scale) {}
  ValueView(std::string_view text) : ValueView(Type::Text, text) {}
  ValueView(const std::string& text) : ValueView(Type::Text, text) {}
  ValueView(const char* text)
      : ValueView(text == nullptr ? ValueView() : ValueView(Type::Text, text)) {}
  ValueView(BlobView bytes)
      : ValueView(Type::Blob, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}) {}
  ValueView(const Blob& bytes) : ValueView(BlobView(bytes)) {}
  ValueView(Date date) : low_(date.time_since_epoch().count()), type_(Type::Date) {}
  template <class Duration>
  ValueView(std::chrono::sys_time<Duration> time)
      : low_(std::chrono::floor<std::chrono::microseconds>(time).time_since_epoch().count()),
        type_(Type::Timestamp) {}
  template <class T>
  ValueView(const std::optional<T>& value) : ValueView(value ? ValueView(*value) : ValueView()) {}

  /// A BOOLEAN, BIGINT, DATE or TIMESTAMP from what `integer()` returns.
  ValueView(Type type, std::int64_t integer) : low_(integer), type_(type) {}
  /// A TEXT or BLOB from what `bytes()` returns.
  ValueView(Type type, std::string_view bytes)
      : low_(std::bit_cast<std::int64_t>(bytes.data())),
        high_(static_cast<std::int64_t>(bytes.size())),
        type_(type) {}

  Type type() const { return type_; }
  bool is_null() const { return type_ == Type::Null; }
  bool has_bytes() const { return type_ == Type::Text || type_ == Type::Blob; }

  /// The value as `T`: an integer type, `bool`, `double`, `Decimal`, `std::string`,
  /// `std::string_view`, `Blob`, `BlobView`, `Date`, `Timestamp`, or `std::optional` of one.
  /// Any number reads as `double`, a whole number as an integer, and any value as `std::string`.
  /// Throws `Error` for another type, for a number that does not fit, and for NULL unless `T` is
  /// optional.
  template <class T>
  T as() const;

  /// The value as the shell prints it; "NULL" for NULL, and hexadecimal `x'..'` for a BLOB.
  std::string to_string() const;

  // Unchecked access, for callers that have looked at `type()`.

  /// A BIGINT, a BOOLEAN as 0 or 1, a DATE in days or a TIMESTAMP in microseconds since 1970.
  std::int64_t integer() const { return low_; }
  double real() const { return std::bit_cast<double>(low_); }
  Decimal decimal() const {
    return {(Int128{high_} << 64) | static_cast<std::uint64_t>(low_), scale_};
  }
  std::string_view bytes() const {
    return {std::bit_cast<const char*>(low_), static_cast<std::size_t>(high_)};
  }

  /// Identity rather than SQL's `=`: the types must match, and NULL equals NULL.
  friend bool operator==(const ValueView& left, const ValueView& right);
  friend std::ostream& operator<<(std::ostream& out, const ValueView& value);

 private:
  template <std::integral T>
  static std::int64_t widen(T value) {
    if constexpr (std::unsigned_integral<T> && sizeof(T) == sizeof(std::int64_t)) {
      if (!std::in_range<std::int64_t>(value)) {
        fail_out_of_range(std::to_string(value));
      }
    }
    return static_cast<std::int64_t>(value);
  }

  ValueView read_as(Type wanted) const { return type_ == wanted ? *this : convert_or_fail(wanted); }
  ValueView convert_or_fail(Type wanted) const;
  [[noreturn]] static void fail_out_of_range(const std::string& number);

  std::int64_t low_ = 0;
  std::int64_t high_ = 0;
  Type type_ = Type::Null;
  std::int32_t scale_ = 0;
};

/// One SQL value that owns its text or bytes.
class Value {
 public:
  Value() = default;
  template <class T>
  requires(std::constructible_from<ValueView, const T&> && !std::same_as<T, Value>)
      Value(const T& value)
      : scalar_(value), bytes_(scalar_.has_bytes() ? scalar_.bytes() : std::string_view()) {}

  /// Valid until this value changes, moves or is destroyed.
  ValueView view() const {
    return scalar_.has_bytes() ? ValueView(scalar_.type(), bytes_) : scalar_;
  }
  operator ValueView() const { return view(); }

  Type type() const { return scalar_.type(); }
  bool is_null() const { return scalar_.is_null(); }
  std::string to_string() const { return view().to_string(); }
  template <class T>
  T as() const {
    return view().as<T>();
  }

  friend bool operator==(const Value& left, const Value& right) {
    return left.view() == right.view();
  }

 private:
  ValueView scalar_;
  std::string bytes_;
};

template <class T>
T ValueView::as() const {
  if constexpr (requires(T optional) { optional.has_value(); }) {
    return is_null() ? T() : T(as<typename T::value_type>());
  } else if constexpr (std::same_as<T, bool>) {
    return read_as(Type::Boolean).integer() != 0;
  } else if constexpr (std::integral<T>) {
    const std::int64_t value = read_as(Type::BigInt).integer();
    if (!std::in_range<T>(value)) {
      fail_out_of_range(to_string());
    }
    return static_cast<T>(value);
  } else if constexpr (std::floating_point<T>) {
    return static_cast<T>(read_as(Type::Double).real());
  } else if constexpr (std::same_as<T, Decimal>) {
    return read_as(Type::Decimal).decimal();
  } else if constexpr (std::same_as<T, std::string_view>) {
    return read_as(Type::Text).bytes();
  } else if constexpr (std::same_as<T, std::string>) {
    return has_bytes() || is_null() ? std::string(read_as(Type::Text).bytes()) : to_string();
  } else if constexpr (std::same_as<T, BlobView> || std::same_as<T, Blob>) {
    const BlobView blob = std::as_bytes(std::span(read_as(Type::Blob).bytes()));
    return T(blob.begin(), blob.end());
  } else if constexpr (std::same_as<T, Date>) {
    return Date(std::chrono::days(read_as(Type::Date).integer()));
  } else {
    static_assert(std::same_as<T, Timestamp>, "a value cannot be read as this type");
    return Timestamp(std::chrono::microseconds(read_as(Type::Timestamp).integer()));
  }
}

}  // namespace ostraca
