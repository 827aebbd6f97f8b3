// DuckDB has no triggers, so it keeps no totals. That only makes its writes cheaper.

#include <fmt/format.h>

#include "engines/duckdb_api.h"
#include "engines/engine.h"

namespace ostraca::bench {
namespace {

class DuckEngine : public Engine {
 public:
  explicit DuckEngine(const Setup& setup) : schema_(setup.workload.schema) {
    char* error = nullptr;
    if (duckdb_open_ext((setup.folder / "data.duckdb").c_str(), database_.address(), nullptr,
                        &error) == DuckDBError) {
      const std::unique_ptr<char, decltype(&duckdb_free)> owner(error, duckdb_free);
      duck::fail(error);
    }
    for (int thread = 0; thread < setup.threads; ++thread) {
      if (duckdb_connect(database_.get(), connections_.emplace_back().address()) == DuckDBError) {
        duck::fail("cannot connect to DuckDB");
      }
    }
  }

  void limit_memory(std::size_t bytes) const {
    execute(fmt::format("SET memory_limit = '{}B'", bytes));
  }

  Call prepare(const Query& query, Way /*way*/, int thread) override {
    const duck::Connection& connection = connections_[thread];
    const std::size_t width = query.row_width(schema_);
    if (query.as<Insert>() != nullptr) {
      const auto appender = std::make_shared<duck::Appender>(connection, schema_);
      return [appender, width](const Request& request, Checksum& /*answer*/) {
        for_each_row(request.values(), width, [&](Arguments row) { appender->add(row); });
        appender->flush();
      };
    }
    const auto statement = std::make_shared<duck::Statement>(connection, query.sql);
    if (width == 0) {
      return [statement](const Request& request, Checksum& answer) {
        duck::read_all(statement->run(request.values()), answer);
      };
    }
    const auto begin = std::make_shared<duck::Statement>(connection, "BEGIN");
    const auto commit = std::make_shared<duck::Statement>(connection, "COMMIT");
    return [=](const Request& request, Checksum& /*answer*/) {
      begin->run();
      for_each_row(request.values(), width, [&](Arguments row) { statement->run(row); });
      commit->run();
    };
  }

  /// Without a memory limit: an index that is being built cannot spill.
  void load(const Workload& workload) {
    std::vector<std::string> columns;
    for (const Field& field : schema_.fields) {
      columns.push_back(fmt::format("{} {}{} NOT NULL", field.name, type_name(field.type),
                                    field.type == Type::Decimal ? "(12,2)" : ""));
    }
    execute(fmt::format("CREATE TABLE {} ({})", schema_.table, fmt::join(columns, ", ")));
    // In one transaction, full row groups go straight to the file and skip the log.
    execute("BEGIN");
    duck::Appender appender(connections_.front(), schema_);
    workload.for_each_loaded_row([&](Arguments row) { appender.add(row); });
    appender.flush();
    execute("COMMIT");
    execute(fmt::format("CREATE UNIQUE INDEX by_key ON {} ({})", schema_.table,
                        schema_.fields[kKeyField].name));
    // DuckDB reads only indexes of one column, and never for their order.
    for (const Index& index : schema_.indexes) {
      if (index.selective) {
        execute(fmt::format("CREATE INDEX {} ON {} ({})", index.name, schema_.table,
                            schema_.fields[index.terms.front().field].name));
      }
    }
    execute("CHECKPOINT");
  }

 private:
  void execute(const std::string& sql) const { duck::Statement(connections_.front(), sql).run(); }

  const Schema& schema_;
  duck::Database database_;
  std::vector<duck::Connection> connections_;
};

}  // namespace

EngineKind duckdb_engine() {
  std::string_view version = duckdb_library_version();
  version.remove_prefix(version.starts_with('v') ? 1 : 0);
  return {.name = "duckdb",
          .title = "DuckDB",
          .version = std::string(version),
          .supports = [](const Query& /*query*/, Way way) { return way == Way::Prepared; },
          .load = [](const Setup& setup) { DuckEngine(setup).load(setup.workload); },
          .open =
              [](const Setup& setup) {
                auto engine = std::make_unique<DuckEngine>(setup);
                engine->limit_memory(setup.memory);
                return engine;
              }};
}

}  // namespace ostraca::bench
