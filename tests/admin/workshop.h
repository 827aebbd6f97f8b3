#pragma once

#include <map>
#include <memory>
#include <string>

#include "api/context.h"
#include "support/results.h"
#include "support/temp_folder.h"

namespace ostraca::test {

/// A database with every kind of structure, whose entries a test may change behind the write path.
class Workshop {
 public:
  using Place = std::pair<ShardId, std::string>;
  using Entries = std::map<Place, std::string>;

  static constexpr int kShards = 4;

  Workshop();

  Lines run(std::string_view sql) { return lines_of(session_.run(sql, {})); }
  /// The message of the `Damaged` error, or "ok".
  std::string verify(const std::string& name = "");

  catalog::CatalogPtr catalog() const;
  Entries entries_of(StructureId id) const;
  /// Commits whatever changes leave the structure with just these entries.
  void overwrite(StructureId id, const Entries& wanted);
  /// Runs the statement as if this one structure had missed it.
  void run_without(StructureId id, std::string_view sql);
  void write(const std::function<void(txn::Writer&)>& body);

  /// What queries that rely on each structure answer.
  Lines answers(bool shortcuts);

 private:
  TempFolder folder_;
  const std::shared_ptr<sql::Engine> engine_ =
      std::make_shared<sql::Engine>(folder_.path().string(), Options{.shards = kShards});
  api::Context session_{engine_};
};

}  // namespace ostraca::test
