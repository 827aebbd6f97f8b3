#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cstdint>
#include <string_view>

#include "suite/schema.h"

namespace ostraca::bench {

/// Reads every byte of an answer, in order. It is timed with the call, so it is cheap.
class Checksum {
 public:
  void add_integer(std::int64_t value) {
    state_ = (std::rotl(state_, 23) ^ static_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15;
  }

  void add_text(std::string_view text) {
    add_integer(static_cast<std::int64_t>(XXH3_64bits(text.data(), text.size())));
  }

  template <class Values>
  void add_row(const Values& row) {
    for (const ValueView& value : row) {
      if (value.has_bytes()) {
        add_text(value.bytes());
      } else {
        add_integer(integer_of(value));
      }
    }
  }

  std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 1;
};

}  // namespace ostraca::bench
