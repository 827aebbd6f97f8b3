// The main workload. The arguments of a read come from a random existing order, so a busy merchant
// is asked about as often as it sells.

#include "workload/orders.h"

#include "suite/workload.h"

namespace ostraca::bench {
namespace {

using workload::Order;
using workload::OrderGenerator;

enum : FieldNumber { kId, kUser, kMerchant, kStatus, kRegion, kAmount, kCreated };
enum : std::size_t { kByUser, kByMerchant, kByTime, kByStatusAndRegion };
enum : std::size_t { kGrandTotal, kMerchantTotals };

Schema orders_schema() {
  constexpr Direction kDescending = Direction::Descending;
  return {.table = "orders",
          .ostraca_sql = std::string(workload::kOrdersSchema),
          .fields = {{"id", Type::BigInt},
                     {"user_id", Type::BigInt},
                     {"merchant_id", Type::BigInt},
                     {"status", Type::Text},
                     {"region", Type::Text},
                     {"amount", Type::Decimal},
                     {"created_at", Type::Timestamp},
                     {"note", Type::Text}},
          .indexes = {{"by_user", {{kUser}, {kId, kDescending}}, true},
                      {"by_merchant", {{kMerchant}, {kCreated, kDescending}}, true},
                      {"by_time", {{kCreated, kDescending}}},
                      // For a tree, one index on both beats one on each, in reads and in writes.
                      {"by_status_and_region", {{kStatus}, {kRegion}}}},
          .totals = {{"grand_total", {}, kAmount},
                     {"merchant_totals", {{kMerchant}}, kAmount, true},
                     {"daily_totals", {{kCreated, true}, {kStatus}}, kAmount}},
          .gene = kUser};
}

/// Makes requests of the given members of one random order.
template <class... Members>
auto of_an_order(const OrderGenerator& orders, Members... members) {
  return [=](Draw& draw, Request& request) {
    const Order order = orders.order(draw.row());
    request.add(order.*members...);
  };
}

void no_arguments(Draw& /*draw*/, Request& /*request*/) {}

std::vector<Operation> fetches(const Workload& shop, const OrderGenerator& orders) {
  return {
      {.name = "order-by-id",
       .title = "Order by ID",
       .queries = {shop.get_query()},
       .make_request = of_an_order(orders, &Order::id),
       .rows_per_call = 1,
       .targets = {{kBestPeer, 2}},
       .ignores_inserts = true},
      {.name = "user-last-10",
       .title = "A user's last 10",
       .queries = {{"SELECT * FROM orders WHERE user_id = ? ORDER BY id DESC LIMIT 10",
                    Page{kByUser, 1, Page::Start::First, 10}}},
       .make_request = of_an_order(orders, &Order::user_id),
       .rows_per_call = 10,
       .targets = {{kBestPeer, 2}}},
      {.name = "merchant-page",
       .title = "A merchant's page of 20, by cursor",
       .queries = {{"SELECT * FROM orders WHERE merchant_id = ? AND created_at <= ?"
                    " ORDER BY created_at DESC LIMIT 20",
                    Page{kByMerchant, 1, Page::Start::Cursor, 20}}},
       .make_request = of_an_order(orders, &Order::merchant_id, &Order::created_at),
       .rows_per_call = 20,
       .targets = {{kBestPeer, 2}}},
      {.name = "time-page",
       .title = "All orders by time, page of 20, by cursor",
       .queries = {{"SELECT * FROM orders WHERE created_at <= ? ORDER BY created_at DESC LIMIT 20",
                    Page{kByTime, 0, Page::Start::Cursor, 20}}},
       .make_request = of_an_order(orders, &Order::created_at),
       .rows_per_call = 20,
       .targets = {{kBestPeer, 2}}},
  };
}

std::vector<Operation> counts(const OrderGenerator& orders) {
  const auto two_times = [orders](Draw& draw, Request& request) {
    const Timestamp one = orders.order(draw.row()).created_at;
    const Timestamp other = orders.order(draw.row()).created_at;
    request.add(std::min(one, other), std::max(one, other));
  };
  return {
      {.name = "count-all",
       .title = "COUNT(*)",
       .queries = {{"SELECT COUNT(*) FROM orders", Count{kByTime},
                    HandKept{kGrandTotal, "SELECT row_count FROM grand_total"}}},
       .make_request = no_arguments,
       .targets = {{kBestSqlPeer, 1000}, {kBestHandKept, 2}}},
      {.name = "count-status-region",
       .title = "Count by status and region",
       .queries = {{"SELECT COUNT(*) FROM orders WHERE status = ? AND region = ?",
                    Count{kByStatusAndRegion, 2}}},
       .make_request = of_an_order(orders, &Order::status, &Order::region),
       .targets = {{kBestSqlPeer, 10}}},
      {.name = "count-time-range",
       .title = "Count in a time range",
       .queries = {{"SELECT COUNT(*) FROM orders WHERE created_at BETWEEN ? AND ?",
                    Count{kByTime, 0, true}}},
       .make_request = two_times,
       .targets = {{kBestSqlPeer, 100}},
       .ignores_inserts = true},
      {.name = "count-merchant",
       .title = "One merchant's count",
       .queries = {{"SELECT COUNT(*) FROM orders WHERE merchant_id = ?", Count{kByMerchant, 1},
                    HandKept{kMerchantTotals,
                             "SELECT row_count FROM merchant_totals WHERE merchant_id = ?"}}},
       .make_request = of_an_order(orders, &Order::merchant_id),
       .targets = {{kBestSqlPeer, 100}, {kBestHandKept, 2}}},
  };
}

std::vector<Operation> reports() {
  const auto an_offset = [](Draw& draw, Request& request) { request.add(draw.row()); };
  const auto an_amount = [](Draw& draw, Request& request) {
    request.add(Decimal{10'000 + draw.random.below(30'000), 2});
  };
  return {
      {.name = "offset-page",
       .title = "Page at a random OFFSET",
       .queries = {{"SELECT * FROM orders ORDER BY created_at DESC LIMIT 20 OFFSET ?",
                    Page{kByTime, 0, Page::Start::Offset, 20}}},
       .make_request = an_offset,
       .targets = {{kBestSqlPeer, 2000}}},
      {.name = "top-merchants",
       .title = "Top 10 merchants, written as GROUP BY",
       .queries = {{"SELECT merchant_id, COUNT(*), SUM(amount) AS revenue FROM orders"
                    " GROUP BY merchant_id ORDER BY revenue DESC LIMIT 10",
                    Group{kMerchant, kAmount, 10},
                    HandKept{kMerchantTotals,
                             "SELECT merchant_id, row_count, total FROM merchant_totals"
                             " ORDER BY total DESC LIMIT 10"}}},
       .make_request = no_arguments,
       .targets = {{kBestSqlPeer, 100}, {kBestHandKept, 2}}},
      {.name = "scan-group",
       .title = "Filter and GROUP BY with no index or view",
       .queries = {{"SELECT region, COUNT(*), SUM(amount) FROM orders WHERE amount >= ?"
                    " GROUP BY region ORDER BY region",
                    Group{kRegion, kAmount}}},
       .make_request = an_amount,
       .targets = {{kSqlite, 20}, {kDuckDb}}},
  };
}

std::vector<Operation> writes(const Workload& shop, const OrderGenerator& orders) {
  Operation concurrent =
      shop.insert_operation("commit-1-threads", "Commits of 1 row, 16 threads", 1,
                            {{kBestPeer, 2, Metric::Rate}, {kBestWithTotals, 0, Metric::Rate}});
  concurrent.threads = 16;
  Operation paced =
      shop.insert_operation("commit-100-paced", "Commits of 100 rows at a sustained rate", 100,
                            {{kRocksDb, 1, Metric::P99}, {kRocksDb, 1, Metric::P999}});
  paced.paced = true;
  paced.by_default = false;
  const auto new_statuses = [orders](Draw& draw, Request& request) {
    for (const std::int64_t row : draw.distinct_rows(100)) {
      request.add(orders.order(row).id,
                  workload::kStatuses[draw.random.below(workload::kStatuses.size())]);
    }
  };
  return {
      shop.insert_operation("commit-1", "Commit of 1 row", 1, {{kBestPeer, 1}, {kBareSync, 0.8}}),
      concurrent,
      shop.insert_operation("commit-100", "Commits of 100 rows", 100,
                            {{kBestPeer, 3, Metric::Rate}, {kBestWithTotals, 0, Metric::Rate}}),
      paced,
      {.name = "update-100",
       .title = "Status updates, 100 a commit",
       .kind = Kind::Write,
       .queries = {shop.update_query({kStatus})},
       .make_request = new_statuses,
       .rows_per_call = 100,
       .targets = {{kBestPeer, 2, Metric::Rate}, {kBestWithTotals, 0, Metric::Rate}}},
  };
}

std::vector<Operation> upkeep() {
  const Rivals the_rest{"best of the rest", {"sqlite", "rocksdb", "lmdb", "leveldb"}};
  return {
      load_operation(
          {{kDuckDb, 1, Metric::Rate}, {the_rest, 4, Metric::Rate}, {kBestPeer, 1, Metric::Disk}}),
      open_operation(),
      {.name = "build-index",
       .title = "Build an index",
       .kind = Kind::Once,
       .queries = {{"CREATE INDEX by_amount ON orders (amount)"}},
       .make_request = no_arguments,
       .targets = {{kBestSqlPeer}},
       .by_default = false},
  };
}

}  // namespace

Workload make_orders(std::int64_t rows, std::uint64_t seed) {
  const OrderGenerator orders(rows, seed);
  const auto add_order = [orders](std::int64_t number, Request& request) {
    const Order order = orders.order(number);
    request.add(order.id, order.user_id, order.merchant_id, order.status, order.region,
                Decimal{order.cents, 2}, order.created_at);
    request.add_copy(order.note.text());
  };
  Workload shop{.schema = orders_schema(),
                .rows = rows,
                .add_row = add_order,
                .background = {"commit-100", "update-100"}};
  for (const auto& part :
       {fetches(shop, orders), counts(orders), reports(), writes(shop, orders), upkeep()}) {
    shop.operations.insert(shop.operations.end(), part.begin(), part.end());
  }
  return shop;
}

}  // namespace ostraca::bench
