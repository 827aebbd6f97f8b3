#include "oracle/reference.h"

#include <sqlite3.h>

namespace ostraca::oracle {
namespace {

sqlite3* open_in_memory() {
  sqlite3* database = nullptr;
  sqlite3_open(":memory:", &database);
  return database;
}

ValueView column_value(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  switch (type) {
    case SQLITE_NULL:
      return {};
    case SQLITE_INTEGER:
      return sqlite3_column_int64(statement, column);
    case SQLITE_FLOAT:
      return sqlite3_column_double(statement, column);
    default:
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
      return {type == SQLITE_TEXT ? Type::Text : Type::Blob,
              std::string_view(bytes, sqlite3_column_bytes(statement, column))};
  }
}

}  // namespace

Reference::Reference() : database_(open_in_memory(), sqlite3_close) {
  execute("PRAGMA case_sensitive_like = ON; PRAGMA temp_store = MEMORY");
}

void Reference::fail(const std::string& sql) const {
  throw Mismatch(std::string("SQLite failed with \"") + sqlite3_errmsg(database_.get()) + "\" on " +
                 sql);
}

void Reference::execute(const std::string& statements) {
  if (sqlite3_exec(database_.get(), statements.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    fail(statements);
  }
}

std::optional<std::uint64_t> Reference::try_write(const std::string& statements) {
  execute("SAVEPOINT attempt");
  const int status = sqlite3_exec(database_.get(), statements.c_str(), nullptr, nullptr, nullptr);
  if (status == SQLITE_CONSTRAINT) {
    execute("ROLLBACK TO attempt; RELEASE attempt");
    return std::nullopt;
  }
  if (status != SQLITE_OK) {
    fail(statements);
  }
  const int changed = sqlite3_changes(database_.get());
  execute("RELEASE attempt");
  return changed;
}

Answer Reference::query(const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    fail(sql);
  }
  Answer answer;
  while (sqlite3_step(statement) == SQLITE_ROW) {
    std::string& line = answer.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      append_value(line, column_value(statement, column));
    }
  }
  if (sqlite3_finalize(statement) != SQLITE_OK) {
    fail(sql);
  }
  return answer;
}

}  // namespace ostraca::oracle
