#pragma once

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "engines/engine.h"
#include "run/settings.h"

namespace ostraca::bench {

/// What the lanes of one open database share.
struct Stage {
  const Settings& settings;
  const Workload& workload;
  Engine& engine;
  Population& population;
};

/// One thread's series of calls. Request number n is the same for every engine.
class Lane {
 public:
  Lane(const Stage& stage, const Operation& operation, Way way, int thread);

  /// Makes the next call and returns how long it took. With `due`, waits for that time and counts
  /// from it, so that a stall is charged to every call that it delays.
  Clock::duration call(std::optional<Clock::time_point> due = std::nullopt);

  /// Makes the next commit, and takes the rows that it wrote as its answer.
  void commit_and_read_back();

  /// Reads a random row, outside the series.
  void touch_row(workload::Random& random);

  void record_answers(const std::string& file);
  void stop_recording();
  bool recording() const { return answers_.is_open(); }
  std::int64_t answers_recorded() const { return answers_recorded_; }

  /// The time between calls at the rate that the settings ask for.
  Clock::duration pace() const;

 private:
  void make_request(std::uint64_t number);
  void make_next_request();
  void read_row(ValueView key, Checksum& answer);
  void record(const Checksum& answer);

  const Stage& stage_;
  const Operation& operation_;
  std::uint64_t seed_;
  std::vector<Call> calls_;
  Call get_;
  /// A cursor page is drawn from this many, whose tokens were found beforehand.
  std::vector<std::string> tokens_;
  std::string token_;

  std::uint64_t next_number_ = 0;
  Request request_;
  Request key_request_;
  std::ofstream answers_;
  std::int64_t answers_recorded_ = 0;
};

}  // namespace ostraca::bench
