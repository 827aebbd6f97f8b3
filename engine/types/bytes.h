#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace ostraca {

static_assert(std::endian::native == std::endian::little, "the file format is little-endian");

template <class T>
T load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// The first eight bytes as a number that orders as they do, padded with zeros.
inline std::uint64_t head_of(std::string_view bytes) {
  const char* data = bytes.data();
  const std::size_t size = bytes.size();
  if (size >= 8) {
    return __builtin_bswap64(load<std::uint64_t>(data));
  }
  if (size >= 4) {
    const std::uint64_t last = load<std::uint32_t>(data + size - 4);
    return __builtin_bswap64(load<std::uint32_t>(data) | last << 8 * (size - 4));
  }
  std::uint64_t head = 0;
  for (std::size_t i = 0; i < size; ++i) {
    head |= std::uint64_t{static_cast<unsigned char>(data[i])} << (56 - 8 * i);
  }
  return head;
}

/// The same for the second eight.
inline std::uint64_t second_head_of(std::string_view bytes) {
  const std::size_t end = std::min<std::size_t>(bytes.size(), 16);
  return end > 8 ? __builtin_bswap64(load<std::uint64_t>(&bytes[end - 8])) << 8 * (16 - end) : 0;
}

/// The number of ascending words below `bound`. It has no branch to mispredict.
inline std::size_t count_below(const std::uint64_t* words, std::size_t size, std::uint64_t bound) {
  if (size == 0) {
    return 0;
  }
  const std::uint64_t* base = words;
  for (; size > 1; size -= size / 2) {
    base += (size / 2) * static_cast<std::size_t>(base[size / 2 - 1] < bound);
  }
  return static_cast<std::size_t>(base - words) + (*base < bound ? 1 : 0);
}

/// Orders as `memcmp` does, without the call: most keys differ within a word or two.
inline int compare_bytes(std::string_view left, std::string_view right) {
  const std::size_t shared = std::min(left.size(), right.size());
  for (std::size_t at = 0; at < shared; at += 8) {
    // The last word overlaps the one before it.
    const std::size_t from = shared < 8 ? 0 : std::min(at, shared - 8);
    const std::uint64_t left_word = head_of({left.data() + from, shared - from});
    const std::uint64_t right_word = head_of({right.data() + from, shared - from});
    if (left_word != right_word) {
      return left_word < right_word ? -1 : 1;
    }
  }
  return static_cast<int>(left.size() > shared) - static_cast<int>(right.size() > shared);
}

/// Appends the first `used` bytes. A copy of fixed size needs no call and no loop.
template <std::size_t size>
void append_first(std::string& out, const std::array<char, size>& bytes, std::size_t used) {
  const std::size_t end = out.size() + used;
  out.append(bytes.data(), size);
  out.erase(end);
}

inline void put_varint(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) {
    out.push_back(static_cast<char>(number | 0x80));
  }
  out.push_back(static_cast<char>(number));
}

inline void put_sized(std::string& out, std::string_view bytes) {
  put_varint(out, bytes.size());
  out.append(bytes);
}

/// Reads a varint from bytes that have passed a checksum.
inline std::uint64_t take_varint(const char*& at) {
  std::uint64_t number = static_cast<unsigned char>(*at++);
  if (number < 0x80) [[likely]] {
    return number;
  }
  number &= 0x7F;
  for (int shift = 7;; shift += 7) {
    const std::uint64_t byte = static_cast<unsigned char>(*at++);
    number |= (byte & 0x7F) << shift;
    if (byte < 0x80) {
      return number;
    }
  }
}

[[noreturn]] void fail_malformed();

/// Reads what `put_varint` and `put_sized` wrote, and throws `Damaged` rather than pass the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view bytes(std::size_t count) {
    if (count > rest_.size()) {
      fail_malformed();
    }
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint8_t byte() { return static_cast<std::uint8_t>(bytes(1)[0]); }
  std::string_view sized() { return bytes(varint()); }

  std::uint64_t varint() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t next = byte();
      number |= (next & 0x7F) << shift;
      if (next < 0x80) {
        return number;
      }
    }
    fail_malformed();
  }

 private:
  std::string_view rest_;
};

}  // namespace ostraca
