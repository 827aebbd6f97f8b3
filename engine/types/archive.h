#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "types/bytes.h"

namespace ostraca {

/// Writes or reads records through one description, so the two directions cannot drift apart:
///
///     void transfer(Archive& archive, Point& point) { archive(point.x, point.y); }
class Archive {
 public:
  template <class T>
  static std::string encode(const T& record) {
    Archive archive;
    archive(const_cast<T&>(record));  // Writing only reads the record.
    return std::move(archive.out_);
  }

  template <class T>
  static void decode(std::string_view bytes, T& record) {
    Archive archive;
    archive.in_.emplace(bytes);
    archive(record);
    if (!archive.in_->at_end()) {
      fail_malformed();
    }
  }

  bool reading() const { return in_.has_value(); }

  template <class... Fields>
  void operator()(Fields&... fields) {
    (field(fields), ...);
  }

 private:
  template <class T>
  void field(T& value) {
    if constexpr (!std::is_integral_v<T> && !std::is_enum_v<T>) {
      transfer(*this, value);
    } else if (in_) {
      value = static_cast<T>(in_->varint());
    } else {
      put_varint(out_, static_cast<std::uint64_t>(value));
    }
  }

  void field(std::string& text) {
    if (in_) {
      text = in_->sized();
    } else {
      put_sized(out_, text);
    }
  }

  template <class T>
  void field(std::optional<T>& value) {
    if (count(value ? 1 : 0) > 0) {
      field(in_ ? value.emplace() : *value);
    }
  }

  template <class T, std::size_t N>
  void field(std::array<T, N>& items) {
    for (T& item : items) {
      field(item);
    }
  }

  template <class T>
  void field(std::vector<T>& items) {
    const std::size_t size = count(items.size());
    for (std::size_t i = 0; i < size; ++i) {
      field(in_ ? items.emplace_back() : items[i]);
    }
  }

  template <class Key, class T>
  void field(std::map<Key, T>& items) {
    const std::size_t size = count(items.size());
    auto item = items.begin();
    for (std::size_t i = 0; i < size; ++i) {
      Key key = in_ ? Key() : (item++)->first;
      field(key);
      field(items[key]);
    }
  }

  std::size_t count(std::size_t size) {
    field(size);
    return size;
  }

  std::string out_;
  std::optional<ByteReader> in_;
};

}  // namespace ostraca
