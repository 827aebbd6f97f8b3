#include "run/measure.h"

#include <atomic>
#include <future>
#include <map>
#include <stdexcept>

#include "run/files.h"
#include "run/timing.h"

namespace ostraca::bench {
namespace {

constexpr int kCheckedCommits = 4;
constexpr int kOpens = 5;
constexpr std::int64_t kColdCalls = 200;
constexpr std::int64_t kLongestBurstRows = 200'000;

/// Commits at the sustained rate, or as near as the engine gets, until it is stopped.
class BackgroundWriter {
 public:
  BackgroundWriter(const Stage& stage, int thread)
      : operation_(stage.workload.operation(stage.workload.background.front())),
        lane_(stage, operation_, Way::Prepared, thread),
        rate_(std::async(std::launch::async, &BackgroundWriter::write, this)) {}
  ~BackgroundWriter() { stopping_ = true; }

  /// Returns the rows a second that it reached.
  double stop() {
    stopping_ = true;
    return rate_.get();
  }

 private:
  double write() {
    const Clock::time_point start = Clock::now();
    std::int64_t commits = 0;
    do {
      lane_.call(start + ++commits * lane_.pace());
    } while (!stopping_);
    return static_cast<double>(commits * operation_.rows_per_call) /
           Seconds(Clock::now() - start).count();
  }

  const Operation& operation_;
  Lane lane_;
  std::atomic<bool> stopping_ = false;
  std::future<double> rate_;
};

/// Repeats `step` for a tenth of a timing, and then until it has made `steps_wanted`. A step that
/// takes a millisecond reads so much that it needs no such number.
template <class Step>
void warm_up(const Settings& settings, std::int64_t steps_wanted, const Step& step) {
  constexpr double kSlowStepSeconds = 1e-3;
  const Clock::time_point start = Clock::now();
  for (std::int64_t steps = 1;; ++steps) {
    step();
    const double elapsed = Seconds(Clock::now() - start).count();
    const bool slow =
        elapsed >= settings.seconds && elapsed >= kSlowStepSeconds * static_cast<double>(steps);
    const bool enough = steps >= steps_wanted && elapsed >= settings.seconds / 10;
    if (slow || enough || elapsed >= settings.warm_up_seconds) {
      return;
    }
  }
}

/// Fetching half as many rows as a large table has touches nearly every page; a table of wide rows,
/// which is smaller, needs more. Counts and page jumps visit index pages, which are far fewer.
std::int64_t calls_to_warm(const Operation& operation, std::int64_t rows) {
  const std::int64_t fetched = std::max(rows / 2, std::min<std::int64_t>(2 * rows, 1'000'000));
  return operation.fetches_rows() ? fetched / operation.rows_per_call : rows / 50;
}

Figures time_reads(const Operation& operation, const Stage& stage, std::deque<Lane>& lanes) {
  const Settings& settings = stage.settings;
  if (operation.condition == Condition::Cold) {
    return time_lanes(operation, lanes, {Seconds(settings.write_seconds), kColdCalls});
  }
  for (Lane& lane : lanes) {
    warm_up(settings, calls_to_warm(operation, settings.rows) / std::ssize(lanes),
            [&] { lane.call(); });
  }
  if (operation.condition != Condition::Writer) {
    return time_lanes(operation, lanes, {Seconds(settings.seconds)});
  }
  BackgroundWriter writer(stage, operation.threads);
  Figures figures = time_lanes(operation, lanes, {Seconds(settings.write_seconds / 4)});
  figures.writer_rate = writer.stop();
  return figures;
}

void check_row_count(const Stage& stage) {
  Checksum counted;
  stage.engine.prepare(stage.workload.count_query(), Way::Prepared, 0)(Request(), counted);
  Checksum expected;
  expected.add_integer(stage.population.size());
  if (counted.value() != expected.value()) {
    throw std::runtime_error("the table does not hold the rows that were committed");
  }
}

Figures time_writes(const Operation& operation, const Stage& stage, std::deque<Lane>& lanes) {
  if (operation.queries.front().as<Insert>() == nullptr) {
    workload::Random random(stage.settings.seed, 0);
    warm_up(stage.settings, stage.settings.rows / 2, [&] { lanes.front().touch_row(random); });
  }
  if (operation.kind == Kind::Write) {
    for (Lane& lane : lanes) {
      for (int commit = 0; commit < kCheckedCommits; ++commit) {
        lane.commit_and_read_back();
      }
      lane.stop_recording();
    }
  }
  // Commits of one row measure the sync: they would take minutes to fill any engine's buffers.
  const bool single_rows = operation.kind == Kind::Write && operation.rows_per_call == 1;
  const Seconds length(stage.settings.write_seconds / (single_rows ? 4 : 1));
  // Lets logs reach the size at which they are reused.
  time_lanes(operation, lanes, {length / 4});
  const Figures figures = time_lanes(operation, lanes, {length});
  check_row_count(stage);
  return figures;
}

Figures time_operation(const Operation& operation, const Stage& stage, std::deque<Lane>& lanes) {
  switch (operation.kind) {
    case Kind::Read:
      return time_reads(operation, stage, lanes);
    case Kind::Once:
      return time_lanes(operation, lanes, {.most_calls = 1});
    default:
      return time_writes(operation, stage, lanes);
  }
}

/// Under a writer, engines are not at the same commit when they answer.
bool has_comparable_answers(const Operation& operation) {
  return operation.kind != Kind::Once &&
         (operation.condition != Condition::Writer || operation.ignores_inserts);
}

}  // namespace

Figures measure_load(const EngineKind& engine, const Setup& setup) {
  const Clock::time_point start = Clock::now();
  engine.load(setup);
  sync_files(setup.folder);
  const Clock::duration elapsed = Clock::now() - start;
  if (engine.settle) {
    engine.settle(setup);
    sync_files(setup.folder);
  }
  Histogram latencies;
  latencies.add(elapsed);
  Figures figures{.rate = static_cast<double>(setup.workload.rows) / Seconds(elapsed).count(),
                  .disk = disk_bytes(setup.folder)};
  figures.set_latencies(latencies);
  return figures;
}

Figures measure_open(const Trial& trial, const Setup& setup) {
  Request row;
  setup.workload.add_row(setup.workload.rows / 2, row);
  Request key;
  key.add(row.values().front());
  Histogram latencies;
  for (int open = 0; open < kOpens; ++open) {
    Checksum unused;
    const Clock::time_point start = Clock::now();
    const std::unique_ptr<Engine> engine = trial.engine->open(setup);
    engine->prepare(setup.workload.get_query(), trial.way, 0)(key, unused);
    latencies.add(Clock::now() - start);
  }
  Figures figures;
  figures.set_latencies(latencies);
  return figures;
}

Figures measure_calls(const Trial& trial, const Stage& stage, std::int64_t answers_wanted) {
  const Operation& operation = *trial.operation;
  std::deque<Lane> lanes;
  for (int thread = 0; thread < operation.threads; ++thread) {
    Lane& lane = lanes.emplace_back(stage, operation, trial.way, thread);
    if (has_comparable_answers(operation)) {
      lane.record_answers(trial.answers_file(thread));
    }
  }
  Figures figures = time_operation(operation, stage, lanes);
  for (Lane& lane : lanes) {
    const auto deadline = Clock::now() + Seconds(stage.settings.warm_up_seconds);
    while (lane.recording() && lane.answers_recorded() < answers_wanted &&
           Clock::now() < deadline) {
      lane.call();
    }
    lane.stop_recording();
    figures.answers += lane.answers_recorded();
    figures.most_answers_of_a_thread =
        std::max(figures.most_answers_of_a_thread, lane.answers_recorded());
  }
  return figures;
}

void write_burst(const Stage& stage) {
  const Workload& workload = stage.workload;
  std::map<std::string, Lane> lanes;
  std::int64_t rows_left = std::min(workload.rows / 4, kLongestBurstRows);
  while (rows_left > 0) {
    for (const std::string& name : workload.background) {
      const Operation& operation = workload.operation(name);
      lanes.try_emplace(name, stage, operation, Way::Prepared, 0).first->second.call();
      rows_left -= operation.rows_per_call;
    }
  }
}

}  // namespace ostraca::bench
