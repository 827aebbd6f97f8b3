#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "suite/query.h"
#include "suite/request.h"

namespace ostraca::bench {

enum class Metric { Median, P99, P999, Rate, Disk };

/// Whom Ostraca is compared with: the best of these.
struct Rivals {
  std::string title;
  std::vector<std::string> engines;  ///< Every peer when empty.
  bool hand_kept = false;
  std::string own_operation;  ///< When set, the rival is Ostraca itself on this operation.
  bool bare_sync = false;     ///< When set, the rival is the disk.
};

inline const Rivals kBestPeer{"best peer"};
inline const Rivals kBestSqlPeer{"best SQL peer", {"sqlite", "duckdb"}};
inline const Rivals kBestHandKept{"best hand-kept total", {}, true};
/// DuckDB and the plain LevelDB shards keep no totals, so their commits do less.
inline const Rivals kBestWithTotals{"best peer that keeps totals", {"sqlite", "lmdb", "rocksdb"}};
inline const Rivals kSqlite{"SQLite", {"sqlite"}};
inline const Rivals kDuckDb{"DuckDB", {"duckdb"}};
inline const Rivals kRocksDb{"RocksDB", {"rocksdb"}};
inline const Rivals kBareSync{.title = "a bare sync", .bare_sync = true};

struct Target {
  Rivals rivals;
  double ratio = 0;  ///< How many times better Ostraca should be. Zero only reports the ratio.
  Metric metric = Metric::Median;
};

enum class Kind {
  Load,  ///< Makes the database.
  Open,  ///< Opens it after a clean close, and reads one row.
  Read,
  Write,  ///< Each call is one commit.
  Mix,    ///< Reads and commits on one thread.
  Once,   ///< One long statement that changes the database.
};

/// The state of the database during a read.
enum class Condition { Idle, Cold, AfterWrites, Writer };

/// One row of the report.
struct Operation {
  std::string name;
  std::string title;
  Kind kind = Kind::Read;
  std::vector<Query> queries;
  std::function<void(Draw&, Request&)> make_request;
  /// The rows that a call fetches or writes, where the draw decides which. Zero for the others.
  std::int64_t rows_per_call = 0;
  std::vector<Target> targets;

  Keys keys = Keys::Uniform;
  int threads = 1;
  Condition condition = Condition::Idle;
  std::string idle_name;         ///< The same read without the writer.
  bool paced = false;            ///< Calls start on a schedule, and are timed from it.
  bool ignores_inserts = false;  ///< Its answers can be compared even while a writer adds rows.
  bool by_default = true;

  /// A read that fetches rows by their key, or by that of an index.
  bool fetches_rows() const { return kind == Kind::Read && rows_per_call > 0; }
  /// Its rate is in rows rather than in calls.
  bool writes_rows() const { return kind == Kind::Load || kind == Kind::Write; }
  bool changes_data() const {
    return kind == Kind::Write || kind == Kind::Mix || kind == Kind::Once ||
           condition == Condition::AfterWrites || condition == Condition::Writer;
  }
};

}  // namespace ostraca::bench
