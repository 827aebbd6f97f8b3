#include <fmt/format.h>
#include <sqlite3.h>

#include <mutex>
#include <stdexcept>
#include <thread>

#include "engines/engine.h"
#include "engines/sqlite_schema.h"

namespace ostraca::bench {
namespace {

void check(sqlite3* connection, int code, int expected = SQLITE_OK) {
  if (code != expected) {
    throw std::runtime_error(sqlite3_errmsg(connection));
  }
}

class SqliteStatement {
 public:
  SqliteStatement(sqlite3* connection, const std::string& sql) : connection_(connection) {
    sqlite3_stmt* statement = nullptr;
    check(connection, sqlite3_prepare_v3(connection, sql.c_str(), -1, SQLITE_PREPARE_PERSISTENT,
                                         &statement, nullptr));
    statement_.reset(statement, sqlite3_finalize);
  }

  void run(Arguments arguments, Checksum& answer) const {
    sqlite3_stmt* statement = statement_.get();
    bind(arguments);
    const int columns = sqlite3_column_count(statement);
    int code = SQLITE_OK;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
      for (int column = 0; column < columns; ++column) {
        read(sqlite3_column_value(statement, column), answer);
      }
    }
    sqlite3_reset(statement);
    check(connection_, code, SQLITE_DONE);
  }

 private:
  void bind(Arguments arguments) const {
    int position = 0;
    for (const ValueView& value : arguments) {
      ++position;
      check(connection_, value.has_bytes()
                             ? sqlite3_bind_text64(statement_.get(), position, value.bytes().data(),
                                                   value.bytes().size(), SQLITE_STATIC, SQLITE_UTF8)
                             : sqlite3_bind_int64(statement_.get(), position, integer_of(value)));
    }
  }

  static void read(sqlite3_value* value, Checksum& answer) {
    if (sqlite3_value_type(value) != SQLITE_TEXT) {
      answer.add_integer(sqlite3_value_int64(value));
      return;
    }
    // Unlike the text accessor, this one has no terminator to add.
    const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
    answer.add_text({bytes, static_cast<std::size_t>(sqlite3_value_bytes(value))});
  }

  sqlite3* connection_;
  std::shared_ptr<sqlite3_stmt> statement_;
};

class SqliteConnection {
 public:
  explicit SqliteConnection(const Setup& setup) {
    // Counting memory takes a global lock at each allocation. The call works only before first use.
    static const int kConfigured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    check(nullptr, kConfigured);
    sqlite3* connection = nullptr;
    const int code =
        sqlite3_open_v2((setup.folder / "data.sqlite").c_str(), &connection,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(connection, sqlite3_close_v2);
    check(connection, code);
    // Debian's build overwrites deleted content by default.
    execute(fmt::format(
        "PRAGMA busy_timeout = 60000; PRAGMA locking_mode = {}; PRAGMA secure_delete = OFF;"
        "PRAGMA cache_size = -{}; PRAGMA mmap_size = {}; PRAGMA threads = {};",
        setup.threads == 1 ? "EXCLUSIVE" : "NORMAL", setup.memory / setup.threads / 1024,
        setup.mmap ? std::int64_t{1} << 40 : 0, std::thread::hardware_concurrency()));
  }

  void execute(const std::string& sql) const {
    check(connection_.get(),
          sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }

  SqliteStatement prepare(const std::string& sql) const { return {connection_.get(), sql}; }

 private:
  std::shared_ptr<sqlite3> connection_;
};

class SqliteEngine : public Engine {
 public:
  explicit SqliteEngine(const Setup& setup) : schema_(setup.workload.schema) {
    for (int thread = 0; thread < setup.threads; ++thread) {
      // Rarer checkpoints than by default copy a hot page once for many commits.
      connections_.emplace_back(setup).execute(
          "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 10000; PRAGMA temp_store = "
          "MEMORY");
    }
  }

  Call prepare(const Query& query, Way way, int thread) override {
    const SqliteConnection& connection = connections_[thread];
    const SqliteStatement statement =
        connection.prepare(way == Way::HandKept ? query.hand_kept->sql : query.sql);
    const std::size_t width = query.row_width(schema_);
    if (width == 0) {
      return [statement](const Request& request, Checksum& answer) {
        statement.run(request.values(), answer);
      };
    }
    return [this, statement, width, begin = connection.prepare("BEGIN IMMEDIATE"),
            commit = connection.prepare("COMMIT")](const Request& request, Checksum& answer) {
      const std::scoped_lock lock(writer_);
      begin.run({}, answer);
      for_each_row(request.values(), width, [&](Arguments row) { statement.run(row, answer); });
      commit.run({}, answer);
    };
  }

 private:
  const Schema& schema_;
  std::vector<SqliteConnection> connections_;
  /// Writers queue here, which is faster than sleeping in the busy handler.
  std::mutex writer_;
};

void load_sqlite(const Setup& setup) {
  const Schema& schema = setup.workload.schema;
  const SqliteConnection connection(setup);
  connection.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  connection.execute(sqlite_table_sql(schema));
  const SqliteStatement insert = connection.prepare(setup.workload.insert_query().sql);
  Checksum unused;
  setup.workload.for_each_loaded_row([&](Arguments row) { insert.run(row, unused); });
  connection.execute(sqlite_derived_sql(schema));
  connection.execute("COMMIT; PRAGMA journal_mode = WAL");
}

bool sqlite_supports(const Query& query, Way way) {
  return way == Way::Prepared || (way == Way::HandKept && query.hand_kept);
}

}  // namespace

EngineKind sqlite_engine() {
  return {.name = "sqlite",
          .title = "SQLite",
          .version = sqlite3_libversion(),
          .supports = sqlite_supports,
          .load = load_sqlite,
          .open = [](const Setup& setup) { return std::make_unique<SqliteEngine>(setup); }};
}

}  // namespace ostraca::bench
