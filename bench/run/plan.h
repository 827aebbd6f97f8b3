#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "run/settings.h"
#include "run/trial.h"

namespace ostraca::bench {

/// What a run does, and then what it found. Its trials point into it.
struct Plan {
  /// Throws `std::invalid_argument` for a name that matches nothing.
  explicit Plan(Settings chosen);
  Plan(const Plan&) = delete;

  Settings settings;
  Workload workload;
  std::vector<const Operation*> operations;
  std::vector<EngineKind> engines;
  /// In the order in which they run. Ostraca comes last, so that it can go on until it has given
  /// every answer that a peer gave.
  std::vector<Trial> trials;

  double bare_sync_seconds = 0;
  std::map<std::string, std::uint64_t> disk_bytes;  ///< Of each engine's loaded data.

  /// The last trial of the operation, with whose answers the others are compared.
  const Trial& reference(const Operation& operation) const;
  /// Null unless that trial has run.
  const Figures* figures(std::string_view operation, std::string_view engine, Way way) const;
  bool failed() const;
};

/// Trials of one engine that share a process and an open database.
using Sitting = std::vector<Trial*>;

/// All but the load. Reads under the same condition sit together; every other trial is alone.
std::vector<Sitting> sittings_of(Plan& plan, const EngineKind& engine);

}  // namespace ostraca::bench
