#include "engines/engine.h"

namespace ostraca::bench {

std::vector<EngineKind> available_engines() {
  std::vector<EngineKind> engines = {ostraca_engine(), sqlite_engine()};
#ifdef OSTRACA_BENCH_LMDB
  engines.push_back(lmdb_engine());
#endif
#ifdef OSTRACA_BENCH_ROCKSDB
  engines.push_back(rocksdb_engine());
#endif
#ifdef OSTRACA_BENCH_DUCKDB
  engines.push_back(duckdb_engine());
#endif
  engines.push_back(leveldb_engine());
  return engines;
}

}  // namespace ostraca::bench
