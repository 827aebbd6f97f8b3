// With a rate, call n is due n / rate after the start, whatever became of the calls before it. The
// next free thread takes it, and its latency counts from when it was due. So a stall is charged to
// every call that it delays, as it would be to a server's clients.

#include "load/driver.h"

#include <fmt/format.h>

#include <atomic>
#include <deque>
#include <future>

#include "load/interrupt.h"
#include "report/units.h"
#include "run/clock.h"

namespace ostraca::bench::load {
namespace {

/// What all threads share.
struct Schedule {
  std::optional<double> rate;
  Clock::time_point start;
  Clock::time_point end;
  std::atomic<bool> stopping = false;
  alignas(64) std::atomic<std::int64_t> next_call = 0;

  /// Never later than the end, so that no rate overflows the clock.
  Clock::time_point due(std::int64_t call, double calls_a_second) const {
    const Seconds wait(static_cast<double>(call) / calls_a_second);
    return wait < end - start ? start + std::chrono::duration_cast<Clock::duration>(wait) : end;
  }
};

/// One thread. Aligned so that threads share no cache line.
class alignas(64) Client {
 public:
  Client(const Database& database, const StatementMix& mix, workload::Random random)
      : database_(database), mix_(mix), random_(random) {
    findings_.steps.resize(mix.steps().size());
    findings_.shards.resize(database.shard_count());
  }

  void run(Schedule& schedule) {
    while (!schedule.stopping) {
      const std::size_t step = mix_.draw(random_);
      mix_.steps()[step].make_request(random_, request_);
      const Clock::time_point due =
          schedule.rate ? schedule.due(schedule.next_call++, *schedule.rate) : Clock::now();
      if (due >= schedule.end || (schedule.rate && !wait_until(due, schedule.stopping))) {
        return;
      }
      call(step, due, schedule);
    }
  }

  std::int64_t calls() const { return calls_; }
  std::int64_t errors() const { return errors_; }

  /// Once `run` has returned.
  void add_to(Findings& all) const {
    for (std::size_t number = 0; number < findings_.steps.size(); ++number) {
      const StepFindings& own = findings_.steps[number];
      StepFindings& step = all.steps[number];
      step.latencies.add(own.latencies);
      step.rows += own.rows;
      step.errors += own.errors;
      if (step.first_error.empty()) {
        step.first_error = own.first_error;
      }
    }
    for (std::size_t shard = 0; shard < findings_.shards.size(); ++shard) {
      all.shards[shard].reads += findings_.shards[shard].reads;
      all.shards[shard].writes += findings_.shards[shard].writes;
    }
  }

 private:
  void call(std::size_t number, Clock::time_point due, Schedule& schedule) {
    const Step& step = mix_.steps()[number];
    StepFindings& found = findings_.steps[number];
    try {
      found.rows += step.batch == 1 ? run_alone(step) : run_batch(step);
    } catch (const Error& error) {
      shards_.clear();
      ++errors_;
      if (found.errors++ == 0 || is_storage_fault(error)) {
        found.first_error = error.what();
      }
      if (is_storage_fault(error)) {
        schedule.stopping = true;
      }
    }
    found.latencies.add(Clock::now() - due);
    ++calls_;
    for (const int shard : shards_) {
      ++(step.writes ? findings_.shards[shard].writes : findings_.shards[shard].reads);
    }
  }

  // Both return the rows that were read or changed, and leave the shards in `shards_`.

  std::uint64_t run_alone(const Step& step) {
    Result result = step.statement.query(request_.values());
    std::uint64_t rows = 0;
    while (result.next() != nullptr) {
      ++rows;
    }
    shards_ = result.shards();
    return step.writes ? result.finish().changed : rows;
  }

  std::uint64_t run_batch(const Step& step) {
    const std::size_t width = step.statement.parameter_count();
    return database_.transact([&](Transaction& transaction) {
      std::uint64_t changed = 0;
      shards_.clear();
      for (std::int64_t row = 0; row < step.batch; ++row) {
        Result result =
            transaction.query(step.statement, request_.values().subspan(row * width, width));
        changed += result.finish().changed;
        std::ranges::copy(result.shards(), std::back_inserter(shards_));
      }
      std::ranges::sort(shards_);
      shards_.erase(std::unique(shards_.begin(), shards_.end()), shards_.end());
      return changed;
    });
  }

  const Database& database_;
  const StatementMix& mix_;
  workload::Random random_;
  Request request_;
  std::vector<int> shards_;
  Findings findings_;
  std::atomic<std::int64_t> calls_ = 0;
  std::atomic<std::int64_t> errors_ = 0;
};

class Driver {
 public:
  Driver(const Database& database, const StatementMix& mix, const LoadOptions& options) {
    findings_.steps.resize(mix.steps().size());
    findings_.shards.resize(database.shard_count());
    for (int thread = 0; thread < options.threads; ++thread) {
      clients_.emplace_back(database, mix, workload::Random(options.seed, thread));
    }
    schedule_.rate = options.rate;
    schedule_.start = Clock::now();
    schedule_.end =
        schedule_.start + std::chrono::duration_cast<Clock::duration>(Seconds(options.seconds));
  }

  /// Also when a thread could not be started, the others must end before `threads_` can.
  ~Driver() { schedule_.stopping = true; }

  Findings run() {
    for (Client& client : clients_) {
      threads_.push_back(
          std::async(std::launch::async, &Client::run, &client, std::ref(schedule_)));
    }
    watch();
    const Clock::time_point last_due = std::min(Clock::now(), schedule_.end);
    schedule_.stopping = true;
    std::ranges::for_each(threads_, &std::future<void>::get);
    const Clock::time_point ended = Clock::now();
    findings_.seconds = Seconds(ended - schedule_.start).count();
    for (const Client& client : clients_) {
      client.add_to(findings_);
    }
    if (schedule_.rate) {
      count_unsent(*schedule_.rate, last_due, ended);
    }
    return std::move(findings_);
  }

 private:
  std::int64_t total(std::int64_t (Client::*counter)() const) const {
    std::int64_t sum = 0;
    for (const Client& client : clients_) {
      sum += (client.*counter)();
    }
    return sum;
  }

  void watch() {
    constexpr std::chrono::milliseconds kPoll(20);
    std::int64_t calls_shown = 0;
    while (!interrupted && !schedule_.stopping && Clock::now() < schedule_.end) {
      const std::chrono::seconds second(findings_.calls_each_second.size() + 1);
      std::this_thread::sleep_until(
          std::min({Clock::now() + kPoll, schedule_.start + second, schedule_.end}));
      if (Clock::now() >= schedule_.start + second) {
        const std::int64_t calls = total(&Client::calls);
        findings_.calls_each_second.push_back(calls - std::exchange(calls_shown, calls));
        show_second(second, calls);
      }
    }
  }

  void show_second(std::chrono::seconds second, std::int64_t calls) const {
    std::string line = fmt::format("{:>5} s {:>11} calls/s {:>7} errors", second.count(),
                                   fmt::group_digits(findings_.calls_each_second.back()),
                                   fmt::group_digits(total(&Client::errors)));
    if (schedule_.rate) {
      const Seconds lag = second - Seconds(static_cast<double>(calls) / *schedule_.rate);
      line += lag > std::chrono::milliseconds(10) ? "  behind by " + time_text(lag.count()) : "";
    }
    fmt::print(stderr, "{}\n", line);
  }

  /// Leaving these out would hide the worst waits. There may be billions, so they go in by groups.
  void count_unsent(double rate, Clock::time_point last_due, Clock::time_point ended) {
    constexpr std::int64_t kGroups = 10'000;
    const auto due = static_cast<std::int64_t>(Seconds(last_due - schedule_.start).count() * rate);
    const std::int64_t sent = total(&Client::calls);
    const std::int64_t group = std::max<std::int64_t>((due - sent) / kGroups, 1);
    for (std::int64_t call = sent; call < due; call += group) {
      findings_.unsent.add(ended - schedule_.due(call, rate), std::min(group, due - call));
    }
  }

  Schedule schedule_;
  Findings findings_;
  std::deque<Client> clients_;
  std::vector<std::future<void>> threads_;
};

}  // namespace

Findings drive(const Database& database, const StatementMix& mix, const LoadOptions& options) {
  return Driver(database, mix, options).run();
}

}  // namespace ostraca::bench::load
