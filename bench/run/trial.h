#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engines/engine.h"
#include "run/histogram.h"

namespace ostraca::bench {

/// Plain data, since it travels from the engine's process as bytes. Times are in seconds.
struct Figures {
  std::int64_t calls = 0;
  double median = 0;
  double p99 = 0;
  double p999 = 0;
  double rate = 0;         ///< A second: rows for writes and loads, otherwise calls.
  double writer_rate = 0;  ///< The rows a second that a concurrent writer reached.
  /// Resident bytes, mapped files included, of the process up to the end of this trial.
  std::uint64_t peak_memory = 0;
  std::uint64_t peak_disk = 0;
  std::uint64_t disk = 0;  ///< After a load.
  std::int64_t answers = 0;
  std::int64_t most_answers_of_a_thread = 0;

  void set_latencies(const Histogram& latencies) {
    calls = latencies.count();
    median = latencies.quantile(0.5);
    p99 = latencies.quantile(0.99);
    p999 = latencies.quantile(0.999);
  }
};

/// One operation on one engine, in one way.
struct Trial {
  const Operation* operation;
  const EngineKind* engine;
  Way way;

  std::optional<Figures> figures;  ///< Absent until it has run, and if it failed.
  std::int64_t answers_compared = 0;
  bool wrong = false;

  /// Where the files of this trial start their names.
  std::string file_stem;

  bool succeeded() const { return figures && !wrong; }
  std::string label() const {
    return operation->name + " on " + engine->name + " (" + std::string(name_of(way)) + ")";
  }
  std::string figures_file() const { return file_stem + ".figures"; }
  /// Holds 32 bits of the checksum of each answer, in order.
  std::string answers_file(int thread) const { return file_stem + "." + std::to_string(thread); }
};

}  // namespace ostraca::bench
