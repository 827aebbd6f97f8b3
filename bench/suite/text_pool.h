#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "workload/random.h"

namespace ostraca::bench {

/// Long texts as random slices of one, so that making a wide row costs little beside storing it.
/// The pool is far larger than any engine's compression window. Copies share it.
class TextPool {
 public:
  /// `extend(std::string&)` adds some text at each call.
  template <class Extend>
  static TextPool fill(Extend extend) {
    TextPool pool;
    while (pool.text_->size() < kBytes) {
      extend(*pool.text_);
    }
    return pool;
  }

  std::string_view slice(workload::Random& random, std::int64_t size) const {
    return std::string_view(*text_).substr(random.below(kBytes - size), size);
  }

 private:
  static constexpr std::int64_t kBytes = 2 << 20;

  std::shared_ptr<std::string> text_ = std::make_shared<std::string>();
};

}  // namespace ostraca::bench
