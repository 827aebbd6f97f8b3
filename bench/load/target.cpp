#include "load/target.h"

#include <fstream>
#include <iterator>

#include "load/interrupt.h"
#include "load/words.h"
#include "workload/orders.h"

namespace ostraca::bench::load {
namespace {

constexpr std::string_view kShopStatements = R"(
-- @name order-by-id
-- @weight 45
-- @param sample SELECT id FROM orders
SELECT * FROM orders WHERE id = ?;

-- @name user-last-10
-- @weight 30
-- @param int 1 {users}
SELECT * FROM orders WHERE user_id = ? ORDER BY id DESC LIMIT 10;

-- @name merchant-page
-- @weight 10
-- @param int 1 {merchants}
SELECT * FROM orders WHERE merchant_id = ? ORDER BY created_at DESC LIMIT 20;

-- @name count-merchant
-- @weight 5
-- @param int 1 {merchants}
SELECT COUNT(*) FROM orders WHERE merchant_id = ?;

-- @name new-order
-- @weight 5
-- @param int 1 {users}
-- @param int 1 {merchants}
-- @param choice '{regions}'
-- @param decimal 1.00 1000.00
-- @param now
-- @param text 40
INSERT INTO orders (user_id, merchant_id, status, region, amount, created_at, note)
VALUES (?, ?, 'pending', ?, ?, ?, ?);

-- @name set-status
-- @weight 5
-- @param choice '{statuses}'
-- @param sample SELECT id FROM orders
UPDATE orders SET status = ? WHERE id = ?;
)";

std::string text_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    refuse("cannot read {}", path.string());
  }
  std::string text(std::istreambuf_iterator<char>(file), {});
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

void add_orders(const Database& database, std::int64_t rows) {
  fmt::print(stderr, "Loading {} orders\n", fmt::group_digits(rows));
  database.execute_script(workload::kOrdersSchema);
  const workload::OrderGenerator orders(rows);
  Loader loader = database.load("orders");
  for (std::int64_t number = 0; number < rows; ++number) {
    if (interrupted) {
      throw std::runtime_error("interrupted");
    }
    loader.add(orders.order(number).values());
  }
  loader.finish();
}

void run_setup(const Database& database, const std::filesystem::path& script) {
  try {
    database.execute_script(text_of(script));
  } catch (const Error& error) {
    refuse("{}: {}", script.string(), error.what());
  }
}

}  // namespace

std::vector<WrittenStatement> statements_for(const LoadOptions& options) {
  if (!options.statements.empty()) {
    return parse_statements(text_of(options.statements), options.statements.string());
  }
  return parse_statements(
      fmt::format(kShopStatements,
                  fmt::arg("users", workload::OrderGenerator(options.rows).users()),
                  fmt::arg("merchants", workload::kMerchants),
                  fmt::arg("regions", fmt::join(workload::kRegions, "', '")),
                  fmt::arg("statuses", fmt::join(workload::kStatuses, "', '"))),
      "built-in statements");
}

TargetDatabase::TargetDatabase(const LoadOptions& options) : database_(open(options)) {}

Database TargetDatabase::open(const LoadOptions& options) {
  if (!options.database.empty()) {
    return Database::open(
        options.database,
        {.memory = options.memory, .read_only = !options.allow_writes, .create = Create::Never});
  }
  Database database = Database::open(scratch_.emplace(options.data).path(),
                                     {.shards = options.shards, .memory = options.memory});
  if (options.setup.empty()) {
    add_orders(database, options.rows);
  } else {
    run_setup(database, options.setup);
  }
  return database;
}

}  // namespace ostraca::bench::load
