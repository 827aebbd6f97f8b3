#pragma once

#include <memory>

#include "api/statement_cache.h"

namespace ostraca::api {

/// What stands behind a `Session`.
class Context : public sql::Session {
 public:
  /// The database's own.
  explicit Context(const std::shared_ptr<sql::Engine>& engine)
      : Session(engine, Kind::Shared), statements_(std::make_shared<StatementCache>(engine)) {}
  Context(const Context& database, Kind kind)
      : Session(database.engine(), kind), statements_(database.statements_) {}

  Result run(std::string_view sql, Arguments arguments);

 private:
  const std::shared_ptr<StatementCache> statements_;
};

}  // namespace ostraca::api
