#include "api/statement_cache.h"

#include "sql/parser.h"

namespace ostraca::api {
namespace {

// Rough sizes of a compiled statement, which keep each stripe to a few megabytes.
constexpr std::size_t kBytesPerStatement = 16 << 10;
constexpr std::size_t kBytesPerCharacter = 100;
constexpr std::size_t kLargestGenerationBytes = 2 << 20;

}  // namespace

std::shared_ptr<Pool> StatementCache::find(std::string_view sql) {
  Stripe& stripe = stripes_[storage::this_threads_stripe()];
  const std::size_t bytes = kBytesPerStatement + kBytesPerCharacter * sql.size();
  std::shared_ptr<Pool> pool;
  if (const std::lock_guard lock(stripe.lock); bytes < kLargestGenerationBytes) {
    if (const auto found = stripe.recent.find(sql); found != stripe.recent.end()) {
      return found->second;
    }
    if (const auto found = stripe.older.find(sql); found != stripe.older.end()) {
      pool = found->second;
    }
  }
  if (!pool) {
    pool = std::make_shared<Pool>(engine_, std::make_shared<sql::ast::Script>(sql::parse(sql)));
  }
  Pools evicted;  // Freed after the lock.
  if (const std::lock_guard lock(stripe.lock); bytes < kLargestGenerationBytes) {
    if (stripe.recent_bytes >
        std::min(kLargestGenerationBytes, engine_->store.budget().limit() / 64)) {
      evicted = std::exchange(stripe.older, std::exchange(stripe.recent, {}));
      stripe.recent_bytes = 0;
    }
    stripe.recent.emplace(sql, pool);
    stripe.recent_bytes += bytes;
  }
  return pool;
}

}  // namespace ostraca::api
