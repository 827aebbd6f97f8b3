#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ostraca/value.h"
#include "workload/random.h"

// A shop's orders: the data of `ostraca demo` and `ostraca-bench`.

namespace ostraca::workload {

/// The table, then its indexes and views. Run it with `Session::execute_script`.
inline constexpr std::string_view kOrdersSchema = R"(
CREATE TABLE orders (
  id BIGINT PRIMARY KEY, user_id BIGINT NOT NULL, merchant_id BIGINT NOT NULL, status TEXT NOT NULL,
  region TEXT NOT NULL, amount DECIMAL(12,2) NOT NULL, created_at TIMESTAMP NOT NULL, note TEXT
) SHARD BY GENE (user_id);
CREATE LOCAL INDEX by_user ON orders (user_id, id DESC);
CREATE GLOBAL INDEX by_merchant ON orders (merchant_id, created_at DESC);
CREATE INDEX by_time ON orders (created_at DESC);
CREATE BITMAP INDEX by_status ON orders (status);
CREATE BITMAP INDEX by_region ON orders (region);
CREATE MATERIALIZED VIEW merchant_totals AS
  SELECT merchant_id, COUNT(*) AS orders, SUM(amount) AS revenue FROM orders GROUP BY merchant_id;
CREATE INDEX top_merchants ON merchant_totals (revenue DESC);
CREATE MATERIALIZED VIEW daily_totals AS
  SELECT DATE(created_at) AS day, status, COUNT(*) AS orders, SUM(amount) AS revenue
  FROM orders GROUP BY 1, 2;
)";

/// Merchants are numbered from 1, and merchant 1 is the busiest.
inline constexpr std::int64_t kMerchants = 10'000;

/// Each from the most frequent to the rarest.
inline constexpr std::array<std::string_view, 6> kStatuses = {"delivered", "paid",      "shipped",
                                                              "pending",   "cancelled", "refunded"};
inline constexpr std::array<std::string_view, 27> kRegions = {
    "SP", "MG", "RJ", "BA", "PR", "RS", "PE", "CE", "PA", "SC", "GO", "MA", "AM", "PB",
    "ES", "MT", "RN", "PI", "AL", "DF", "MS", "SE", "RO", "TO", "AC", "AP", "RR"};

/// The orders span this long from `kGeneEpoch`.
inline constexpr std::chrono::days kOrdersSpan{730};

/// Text of about 40 bytes that needs no allocation.
class Note {
 public:
  explicit Note(Random& random);
  std::string_view text() const { return {bytes_.data(), size_}; }

 private:
  std::array<char, 63> bytes_;
  std::uint8_t size_ = 0;
};

struct Order {
  std::int64_t id;
  std::int64_t user_id;
  std::int64_t merchant_id;
  std::string_view status;
  std::string_view region;
  std::int64_t cents;
  Timestamp created_at;
  Note note;

  /// The row of `orders`, for `Loader::add` or `Table::insert`. It borrows from this order.
  std::array<ValueView, 8> values() const {
    return {id, user_id, merchant_id, status, region, Decimal{cents, 2}, created_at, note.text()};
  }
};

/// Computes any order from its number alone, so nothing has to be stored to pick an existing row.
/// Any number of threads may share it.
class OrderGenerator {
 public:
  static constexpr std::uint64_t kDefaultSeed = 1;
  /// Each order has a millisecond to itself.
  static constexpr std::int64_t kMostRows = std::chrono::milliseconds(kOrdersSpan).count();

  /// Throws `std::invalid_argument` unless `rows` is from 1 to `kMostRows`.
  explicit OrderGenerator(std::int64_t rows, std::uint64_t seed = kDefaultSeed);

  std::int64_t rows() const { return rows_; }
  /// Users are numbered from 1.
  std::int64_t users() const { return (rows_ + 9) / 10; }

  /// Orders count from 0, and both `id` and `created_at` strictly grow with the number. Numbers
  /// from `rows()` on are the orders that arrive afterwards.
  Order order(std::int64_t number) const;

 private:
  std::chrono::milliseconds start_of(std::int64_t number) const;

  std::int64_t rows_;
  std::uint64_t seed_;
  Zipf merchants_{kMerchants};
  Zipf statuses_{kStatuses.size()};
  Zipf regions_{kRegions.size()};
};

}  // namespace ostraca::workload
