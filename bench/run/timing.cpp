#include "run/timing.h"

#include <benchmark/benchmark.h>

#include <exception>

namespace ostraca::bench {
namespace {

constexpr std::int64_t kCallsWanted = 15;

class RateReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    rate = runs.front().counters.at("items_per_second");
  }

  double rate = 0;
};

/// Aligned so that threads share no cache line.
struct alignas(64) LaneResult {
  Histogram latencies;
  std::exception_ptr error;
};

void keep_calling(Lane& lane, const Period& period, bool paced, Histogram& latencies) {
  const Clock::time_point start = Clock::now();
  for (std::int64_t calls = 0; calls < period.most_calls; ++calls) {
    if (calls > 0 && Clock::now() - start >= period.length * (calls < kCallsWanted ? 6 : 1)) {
      return;
    }
    latencies.add(paced ? lane.call(start + calls * lane.pace()) : lane.call());
  }
}

}  // namespace

Figures time_lanes(const Operation& operation, std::deque<Lane>& lanes, const Period& period) {
  const std::int64_t items_per_call = operation.writes_rows() ? operation.rows_per_call : 1;
  std::vector<LaneResult> results(lanes.size());
  const auto body = [&](benchmark::State& state) {
    LaneResult& result = results[state.thread_index()];
    while (state.KeepRunning()) {
      try {
        keep_calling(lanes[state.thread_index()], period, operation.paced, result.latencies);
      } catch (...) {
        result.error = std::current_exception();
      }
    }
    state.SetItemsProcessed(result.latencies.count() * items_per_call);
  };
  // The whole period is one iteration. Google Benchmark's search for an iteration count would
  // report the first attempt that lasts long enough, which tends to be one that met a checkpoint.
  benchmark::RegisterBenchmark(operation.name.c_str(), body)
      ->Iterations(1)
      ->Threads(static_cast<int>(lanes.size()))
      ->UseRealTime();
  RateReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  benchmark::ClearRegisteredBenchmarks();

  Histogram latencies;
  for (const LaneResult& result : results) {
    if (result.error) {
      std::rethrow_exception(result.error);
    }
    latencies.add(result.latencies);
  }
  Figures figures{.rate = reporter.rate};
  figures.set_latencies(latencies);
  return figures;
}

}  // namespace ostraca::bench
