#include "shell/demo.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

#include "shell/format.h"
#include "shell/progress_line.h"
#include "shell/signals.h"
#include "shell/stopwatch.h"
#include "shell/text.h"
#include "workload/orders.h"

namespace ostraca::shell {
namespace {

constexpr std::int64_t kRowsPerProgressUpdate = 4096;
constexpr std::int64_t kPageRows = 5;
constexpr std::size_t kTimedRuns = 9;

std::string format_duration(double seconds) {
  if (seconds >= 1) {
    return fmt::format("{:.1f} s", seconds);
  }
  if (seconds >= 1e-3) {
    return fmt::format("{:.1f} ms", seconds * 1e3);
  }
  return fmt::format("{:.1f} µs", seconds * 1e6);
}

/// As one word for a POSIX shell.
std::string quote_argument(const std::string& word) {
  if (word.find_first_of(" \t\n!\"#$&'()*;<>?[\\]`{|}~") == std::string::npos) {
    return word;
  }
  std::string quoted = "'";
  for (const char c : word) {
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return quoted + "'";
}

class Demo {
 public:
  Demo(const Database& database, std::int64_t rows)
      : connection_(database.connect()),
        interrupt_handler_(connection_),
        shards_(database.shard_count()),
        orders_(rows),
        output_(Descriptor::standard_output(), /*raw=*/false) {}

  void run(const std::string& folder) {
    if (connection_.query("SELECT name FROM ostraca_schema").first()) {
      throw std::runtime_error(fmt::format(
          "{} already holds tables, so the demo leaves it alone; name a new folder", folder));
    }
    load();
    tour();
    output_.print(
        fmt::format("\nThe orders are yours to query: ostraca {}\n", quote_argument(folder)));
  }

 private:
  void load() {
    const std::int64_t rows = orders_.rows();
    output_.print(fmt::format("Loading {} orders into {} {}, with this schema:\n{}\n",
                              with_commas(rows), shards_, shards_ == 1 ? "shard" : "shards",
                              workload::kOrdersSchema));
    const Stopwatch stopwatch;
    connection_.execute_script(workload::kOrdersSchema);
    add_orders();
    const double seconds = stopwatch.seconds();
    output_.print(fmt::format(
        "Loaded in {}: {} orders a second, indexes and views included.\n", format_duration(seconds),
        with_commas(static_cast<std::uint64_t>(static_cast<double>(rows) / seconds))));
  }

  void add_orders() {
    ProgressLine line(ProgressLine::Elsewhere::LinePerSecond);
    Loader loader = connection_.load("orders");
    Progress progress = {.task = "loading orders",
                         .total = static_cast<std::uint64_t>(orders_.rows())};
    for (std::int64_t number = 0; number < orders_.rows(); ++number) {
      if (number % kRowsPerProgressUpdate == 0) {
        fail_if_interrupted();
        progress.done = number;
        line.update(progress);
      }
      loader.add(orders_.order(number).values());
    }
    progress.done = progress.total;
    line.update(progress);
    loader.finish();
  }

  void tour() {
    output_.print(fmt::format("Each time below is the median of {} runs of the prepared query.\n",
                              kTimedRuns));
    const workload::Order sample = orders_.order(orders_.rows() / 2);
    show("An order by its ID, which names its own shard",
         fmt::format("SELECT id, user_id, status, amount, created_at FROM orders\n"
                     "WHERE id = {}",
                     sample.id));
    show("A user's last 10 orders, which share a shard",
         fmt::format("SELECT id, status, amount, created_at FROM orders\n"
                     "WHERE user_id = {} ORDER BY id DESC LIMIT 10",
                     sample.user_id));
    show_second_page("A merchant's orders by cursor, from a global index",
                     "SELECT id, user_id, amount, created_at FROM orders\n"
                     "WHERE merchant_id = 1 ORDER BY created_at DESC");
    const std::string newest_first =
        "SELECT id, user_id, amount, created_at FROM orders\nORDER BY created_at DESC";
    show_second_page("All orders by cursor, newest first", newest_first);
    show("The exact count, without reading a row", "SELECT COUNT(*) FROM orders");
    show("A count by status and region, from bitmaps",
         "SELECT COUNT(*) FROM orders WHERE status = 'paid' AND region = 'RJ'");
    const std::int64_t skipped_pages = orders_.rows() / kPageRows * 3 / 4;
    show(fmt::format("A jump straight to page {}", with_commas(skipped_pages + 1)),
         fmt::format("{} LIMIT {} OFFSET {}", newest_first, kPageRows, skipped_pages * kPageRows));
    show("The top 10 merchants, which the planner finds in a view",
         "SELECT merchant_id, COUNT(*) AS orders, SUM(amount) AS revenue FROM orders\n"
         "GROUP BY merchant_id ORDER BY revenue DESC LIMIT 10");
  }

  /// Shows the first page when there is no other.
  void show_second_page(std::string_view title, std::string_view query) {
    std::string sql = fmt::format("{} LIMIT {}", query, kPageRows);
    if (const std::optional<std::string> token = connection_.query(sql).next_token()) {
      sql += "\nAFTER " + quote_value(*token);
    }
    show(title, sql);
  }

  void show(std::string_view title, const std::string& sql) {
    output_.print(fmt::format("\n-- {}. {}\n{};\n", ++shown_, title, sql));
    const Statement statement = connection_.prepare(sql);
    Result result = statement.query();
    print_result(result, {.mode = Mode::Box}, output_);
    const Stats stats = result.stats();
    output_.print(fmt::format("time: {}   shards: {} of {}   entries read: {}\n",
                              format_duration(median_seconds(statement)), stats.shards, shards_,
                              with_commas(stats.entries_read)));
  }

  static double median_seconds(const Statement& statement) {
    std::vector<double> times;
    for (std::size_t run = 0; run < kTimedRuns; ++run) {
      const Stopwatch stopwatch;
      Result result = statement.query();
      while (result.next() != nullptr) {
      }
      times.push_back(stopwatch.seconds());
    }
    std::ranges::sort(times);
    return times[kTimedRuns / 2];
  }

  Connection connection_;
  InterruptHandler interrupt_handler_;
  int shards_;
  workload::OrderGenerator orders_;
  Output output_;
  int shown_ = 0;
};

}  // namespace

void run_demo(const Database& database, const std::string& folder, std::int64_t rows) {
  Demo(database, rows).run(folder);
}

}  // namespace ostraca::shell
