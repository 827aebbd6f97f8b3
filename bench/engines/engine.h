#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engines/checksum.h"
#include "suite/workload.h"

namespace ostraca::bench {

/// How a query reaches an engine. A peer is always `Prepared`, or reads its hand-kept total.
enum class Way { HandKept, Typed, Unprepared, Prepared };

/// In the order in which they run: the last one gives the answers that all are compared with.
inline constexpr std::array<Way, 4> kWays = {Way::HandKept, Way::Typed, Way::Unprepared,
                                             Way::Prepared};

constexpr std::string_view name_of(Way way) {
  constexpr std::array<std::string_view, 4> kNames = {"hand-kept", "typed", "unprepared",
                                                      "prepared"};
  return kNames[static_cast<std::size_t>(way)];
}

struct Setup {
  const Workload& workload;
  std::filesystem::path folder;
  std::size_t memory;
  int shards;
  bool mmap;  ///< SQLite may map its file, beyond the memory budget.
  int threads = 1;
  bool writes = false;
};

/// Runs one request, and reads all of its answer. Every write is synced when it returns.
using Call = std::function<void(const Request&, Checksum&)>;

/// An open database. It outlives its calls.
class Engine {
 public:
  virtual ~Engine() = default;

  /// `thread` is below `Setup::threads`. All calls with the same one share a connection, and run
  /// one at a time.
  virtual Call prepare(const Query& query, Way way, int thread) = 0;

  /// The token that a client would hold for the cursor page with these arguments.
  virtual std::string find_token(const Query& /*query*/, Way /*way*/, Arguments /*arguments*/) {
    return {};
  }
};

struct EngineKind {
  std::string name;
  std::string title;
  std::string version;
  std::function<bool(const Query&, Way)> supports;
  /// Fills an empty folder by the fastest path, indexes and totals included, and closes it.
  std::function<void(const Setup&)> load;
  std::function<std::unique_ptr<Engine>(const Setup&)> open;
  /// If set, brings loaded data into its best shape for reading. It is not timed.
  std::function<void(const Setup&)> settle;
  bool sharded = false;
};

inline constexpr std::string_view kOstraca = "ostraca";

EngineKind ostraca_engine();
EngineKind sqlite_engine();
EngineKind duckdb_engine();
EngineKind lmdb_engine();
EngineKind rocksdb_engine();
EngineKind leveldb_engine();

/// Ostraca, then the peers that this build has.
std::vector<EngineKind> available_engines();

}  // namespace ostraca::bench
