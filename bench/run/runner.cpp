#include "run/runner.h"

#include <fmt/format.h>
#include <boost/range/adaptor/reversed.hpp>

#include <fstream>

#include "report/units.h"
#include "run/files.h"
#include "run/measure.h"
#include "run/process.h"

namespace ostraca::bench {
namespace {

namespace fs = std::filesystem;

/// Runs `measure` in the engine's process, and leaves its figures for the parent.
template <class Measure>
void run_trial(Trial& trial, const Measure& measure) {
  fmt::print(stderr, "{:<60}", trial.label());
  try {
    Figures& figures = trial.figures.emplace(measure());
    figures.peak_memory = peak_resident_bytes();
    std::ofstream(trial.figures_file(), std::ios::binary)
        .write(reinterpret_cast<const char*>(&figures), sizeof figures);
    fmt::print(stderr, " {:>9}  p99 {:>9}  {:>9}\n", time_text(figures.median),
               time_text(figures.p99), figures.rate > 0 ? rate_text(figures.rate) : "");
  } catch (const std::exception& error) {
    fmt::print(stderr, " error: {}\n", error.what());
  }
}

void collect_figures(Trial& trial, std::uint64_t peak_disk) {
  Figures figures;
  if (std::ifstream(trial.figures_file(), std::ios::binary)
          .read(reinterpret_cast<char*>(&figures), sizeof figures)) {
    figures.peak_disk = std::max(peak_disk, figures.disk);
    trial.figures = figures;
  }
}

void compare_answers(Trial& trial, const Trial& reference) {
  for (int thread = 0; thread < trial.operation->threads; ++thread) {
    std::ifstream given(trial.answers_file(thread), std::ios::binary);
    std::ifstream expected(reference.answers_file(thread), std::ios::binary);
    std::array<char, 4> one{};
    std::array<char, 4> other{};
    for (std::int64_t request = 0;
         given.read(one.data(), one.size()) && expected.read(other.data(), other.size());
         ++request) {
      if (one != other) {
        fmt::print(stderr, "error: {} and {} give different answers to request {} of thread {}\n",
                   trial.label(), reference.label(), request, thread);
        trial.wrong = true;
        return;
      }
      ++trial.answers_compared;
    }
  }
}

class Runner {
 public:
  explicit Runner(Plan& plan) : plan_(plan), settings_(plan.settings), work_(settings_.data) {
    for (std::size_t number = 0; number < plan.trials.size(); ++number) {
      plan.trials[number].file_stem = work_.path() / std::to_string(number);
    }
  }

  void run() {
    plan_.bare_sync_seconds = bare_sync_seconds(work_.path());
    for (const EngineKind& engine : boost::adaptors::reverse(plan_.engines)) {
      run_engine(engine);
    }
    for (Trial& trial : plan_.trials) {
      const Trial& reference = plan_.reference(*trial.operation);
      if (&trial != &reference && trial.figures && reference.figures) {
        compare_answers(trial, reference);
      }
    }
  }

 private:
  void run_engine(const EngineKind& engine) {
    const fs::path loaded = (settings_.keep ? settings_.data : work_.path()) / data_name(engine);
    const std::vector<Sitting> sittings = sittings_of(plan_, engine);
    const auto timed_load = std::ranges::find_if(plan_.trials, [&](const Trial& trial) {
      return trial.engine == &engine && trial.operation->kind == Kind::Load;
    });
    if (timed_load != plan_.trials.end()) {
      load(*timed_load, loaded);
    } else if (!sittings.empty() && !fs::exists(loaded)) {
      const Operation operation = load_operation({});
      Trial untimed{&operation, &engine, Way::Prepared};
      untimed.file_stem = work_.path() / engine.name;
      load(untimed, loaded);
    }
    if (!fs::exists(loaded)) {
      return;
    }
    plan_.disk_bytes[engine.name] = disk_bytes(loaded);
    for (const Sitting& sitting : sittings) {
      run_sitting(sitting, loaded);
    }
    if (!settings_.keep) {
      fs::remove_all(loaded);
    }
  }

  /// Holds everything that decides the contents of the folder.
  std::string data_name(const EngineKind& engine) const {
    return fmt::format("{}-{}-rows-seed-{}-{}{}", settings_.workload, settings_.rows,
                       settings_.seed, engine.name,
                       engine.sharded ? fmt::format("-{}", settings_.shards) : "");
  }

  Setup setup_for(const fs::path& folder) const {
    return {plan_.workload, folder, settings_.memory, settings_.shards, !settings_.small_budget};
  }

  fs::path scratch() const { return work_.path() / "scratch"; }

  /// The data gets its name only once it is complete.
  void load(Trial& trial, const fs::path& loaded) {
    fs::create_directory(scratch());
    in_child({&trial}, [&] {
      run_trial(trial, [&] { return measure_load(*trial.engine, setup_for(scratch())); });
    });
    if (trial.figures) {
      fs::remove_all(loaded);
      fs::rename(scratch(), loaded);
    }
    fs::remove_all(scratch());
  }

  /// Trials that write get a copy, so the loaded data stays as it is.
  void run_sitting(const Sitting& sitting, const fs::path& loaded) {
    const Operation& first = *sitting.front()->operation;
    Setup setup = setup_for(loaded);
    setup.threads = first.threads + (first.condition == Condition::Writer ? 1 : 0);
    setup.writes = first.changes_data();
    if (setup.writes) {
      setup.folder = scratch();
      clone_files(loaded, setup.folder);
      sync_files(setup.folder);
    }
    if (first.condition == Condition::Cold) {
      evict_files(setup.folder);
    }
    if (std::ranges::any_of(first.targets, &Rivals::bare_sync, &Target::rivals)) {
      // A disk's pace drifts, so the figure that stays is from just before Ostraca's commits.
      plan_.bare_sync_seconds = bare_sync_seconds(work_.path());
    }
    in_child(sitting, [&] { sit(sitting, setup); });
    fs::remove_all(scratch());
  }

  void in_child(const Sitting& sitting, const std::function<void()>& work) {
    const bool writes = fs::exists(scratch());
    std::uint64_t peak_disk = 0;
    const bool ended_well = children_.run(work, [&](pid_t child) {
      if (writes) {
        peak_disk = std::max(peak_disk, disk_bytes(scratch()) + unlinked_bytes(child));
      }
    });
    for (Trial* trial : sitting) {
      collect_figures(*trial, peak_disk);
    }
    if (!ended_well) {
      // Even when only the close went wrong, the run has failed.
      sitting.back()->figures.reset();
    }
  }

  void sit(const Sitting& sitting, const Setup& setup) const {
    Trial& first = *sitting.front();
    if (first.operation->kind == Kind::Open) {
      warm_files(setup.folder);
      run_trial(first, [&] { return measure_open(first, setup); });
      return;
    }
    const std::unique_ptr<Engine> engine = first.engine->open(setup);
    Population population(settings_.rows);
    const Stage stage{settings_, plan_.workload, *engine, population};
    if (first.operation->condition == Condition::AfterWrites) {
      write_burst(stage);
    }
    for (Trial* trial : sitting) {
      if (trial->operation->condition != Condition::Cold) {
        warm_files(setup.folder);
      }
      run_trial(*trial, [&] { return measure_calls(*trial, stage, answers_wanted(*trial)); });
    }
  }

  std::int64_t answers_wanted(const Trial& trial) const {
    std::int64_t most = 0;
    if (&trial == &plan_.reference(*trial.operation)) {
      for (const Trial& other : plan_.trials) {
        if (other.operation == trial.operation && other.figures) {
          most = std::max(most, other.figures->most_answers_of_a_thread);
        }
      }
    }
    return most;
  }

  Plan& plan_;
  const Settings& settings_;
  Children children_;
  WorkFolder work_;
};

}  // namespace

void run_trials(Plan& plan) {
  Runner(plan).run();
}

}  // namespace ostraca::bench
