#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <string>

#include "api/execution.h"
#include "types/hash.h"

namespace ostraca::api {

/// Keeps the statements that were run by their text, with their plans. Thread-safe.
class StatementCache {
 public:
  explicit StatementCache(std::shared_ptr<sql::Engine> engine) : engine_(std::move(engine)) {}

  std::shared_ptr<Pool> find(std::string_view sql);

 private:
  using Pools =
      boost::unordered_flat_map<std::string, std::shared_ptr<Pool>, BytesHash, std::equal_to<>>;

  /// When `recent` is full it becomes `older`, so what is in use survives and the rest goes.
  struct alignas(storage::kCacheLineBytes) Stripe {
    storage::SpinLock lock;
    Pools recent;
    Pools older;
    std::size_t recent_bytes = 0;
  };

  const std::shared_ptr<sql::Engine> engine_;
  std::array<Stripe, storage::kStripes> stripes_;
};

}  // namespace ostraca::api
