#include <sys/resource.h>

#include "storage/files.h"
#include "storage/model.h"
#include "storage/watched_system.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

namespace fs = std::filesystem;
using storage::Store;

Store open_store(const Path& path, const Options& options = kSmall) {
  return {path, options, DropList::decode};
}

Entries contents_of(Store& store) {
  storage::Work work;
  return scan({store.snapshot(), store.pages(), work});
}

constexpr Options kReadOnly{.memory = kMinMemoryBytes, .read_only = true};

TEST_CASE("a database keeps its entries, catalog, sequences and shard count") {
  const bool crashes = GENERATE(false, true);
  WatchedSystem system;
  ScratchDatabase database(kSmall, system);
  database.store().sequences().of(StructureId{4}) = 41;
  database.commit(noise(100, 100));
  database.transact([](txn::Transaction& transaction) { drop(transaction, StructureId{7}); });
  const std::uint64_t identity = database.store().identity();
  if (crashes) {
    system.refuse_changes();
  }
  database.close();
  system.watch(nullptr);

  database.options().shards = 5;
  database.open();
  CHECK((database.contents() == noise(100, 100)));
  CHECK(database.store().snapshot()->metadata->is_dropped(StructureId{7}));
  CHECK(database.store().snapshot()->commit == CommitNumber{2});
  CHECK(database.store().sequences().of(StructureId{4}) == 41);
  CHECK(database.store().shard_count() == 2);
  CHECK(database.store().identity() == identity);
}

TEST_CASE("a writer has the database to itself, and readers share it") {
  ScratchDatabase database;
  check_error(ErrorCode::InUse, "in use", [&] { open_store(database.path()); });
  check_error(ErrorCode::InUse, "in use", [&] { open_store(database.path(), kReadOnly); });
  database.store().close();
  check_error(ErrorCode::Misuse, "closed", [&] { database.contents(); });

  const Store reader = open_store(database.path(), kReadOnly);
  CHECK_NOTHROW(open_store(database.path(), kReadOnly));
  check_error(ErrorCode::InUse, "in use", [&] { open_store(database.path()); });
}

TEST_CASE("a file or a foreign folder is not a database, and is left as it is") {
  const std::string name = GENERATE("notes.txt", "manifest", "CURRENT");
  const TempFolder folder;
  write_file(folder.path() / name, "somebody else's");
  const auto before = fingerprint(folder.path());

  check_error(ErrorCode::NotADatabase, name, [&] { open_store(folder.path()); });
  check_error(ErrorCode::NotADatabase, "it is a file", [&] { open_store(folder.path() / name); });
  CHECK(fingerprint(folder.path()) == before);
}

TEST_CASE("bad options and a missing database create nothing") {
  const TempFolder folder;
  const Path path = folder.path() / "db";
  check_error(ErrorCode::Misuse, "1 to 1024", [&] { open_store(path, {.shards = 0}); });
  check_error(ErrorCode::Misuse, "1 to 1024", [&] { open_store(path, {.shards = 1025}); });
  check_error(ErrorCode::Misuse, "at least 8 MiB", [&] { open_store(path, {.memory = 1000}); });
  check_error(ErrorCode::NotADatabase, "empty", [&] { open_store(""); });
  check_error(ErrorCode::NotADatabase, "no database", [&] { open_store(path, kReadOnly); });
  check_error(ErrorCode::NotADatabase, "no database",
              [&] { open_store(path, {.create = Create::Never}); });
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("a database can wait for its first write to be created") {
  ScratchDatabase database({.memory = kMinMemoryBytes, .create = Create::OnFirstWrite});
  database.store().checkpoint();
  database.reopen();
  CHECK(database.contents().empty());
  CHECK_FALSE(fs::exists(database.path()));

  SECTION("by a commit of any size") {
    const Entries entries = noise(GENERATE(1, 200), 10'000);
    database.commit(entries);
    database.reopen();
    CHECK((database.contents() == entries));
  }
  SECTION("unless someone else creates it first") {
    open_store(database.path());
    check_error(ErrorCode::InUse, "created elsewhere", [&] { database.commit({{"a", "1"}}); });
  }
}

TEST_CASE("a read-only open sees every commit and changes no file, even after a crash") {
  WatchedSystem system;
  ScratchDatabase database(kSmall, system);
  database.commit(noise(500, 100, 1));
  database.store().checkpoint();
  database.commit(noise(500, 100, 2));
  if (GENERATE(false, true)) {
    system.refuse_changes();
  }
  database.close();
  system.watch(nullptr);
  const auto before = fingerprint(database.path());

  database.options() = kReadOnly;
  database.open();
  CHECK((database.contents() == noise(500, 100, 2)));
  check_error(ErrorCode::ReadOnly, "read-only", [&] { database.commit({{"a", "1"}}); });
  check_error(ErrorCode::ReadOnly, "read-only", [&] { database.commit(noise(200, 10'000)); });
  check_error(ErrorCode::ReadOnly, "read-only", [&] { database.store().checkpoint(); });
  database.close();
  CHECK((fingerprint(database.path()) == before));
}

TEST_CASE("a database that is only read needs no write, so it opens on a full disk") {
  WatchedSystem system;
  ScratchDatabase database(kSmall, system);
  database.commit(noise(500, 100));
  database.close();

  system.refuse_changes();
  database.open();
  CHECK((database.contents() == noise(500, 100)));
  CHECK_NOTHROW(database.store().close());
}

TEST_CASE("a closed folder can be copied, and the copy goes its own way") {
  ScratchDatabase database;
  database.commit(noise(500, 100));
  database.close();
  const TempFolder elsewhere;
  replace_folder(elsewhere.path() / "copy", database.path());
  database.open();
  database.commit(noise(500, 100, 1));
  database.close();
  fs::remove_all(database.path());

  Store copy = open_store(elsewhere.path() / "copy");
  CHECK((contents_of(copy) == noise(500, 100)));
}

class DescriptorLimit {
 public:
  explicit DescriptorLimit(rlim_t limit) {
    ::getrlimit(RLIMIT_NOFILE, &original_);
    const rlimit lowered{limit, original_.rlim_max};
    REQUIRE(::setrlimit(RLIMIT_NOFILE, &lowered) == 0);
  }
  ~DescriptorLimit() { ::setrlimit(RLIMIT_NOFILE, &original_); }

 private:
  rlimit original_{};
};

TEST_CASE("1,024 shards work with far fewer descriptors than shards") {
  const DescriptorLimit limit(64 + 8 * storage::core_count());
  WatchedSystem system;
  ScratchDatabase database({.shards = kMaxShards, .memory = kMinMemoryBytes}, system);
  database.commit(noise(2 * kMaxShards, 50));
  database.reopen();
  CHECK((database.contents() == noise(2 * kMaxShards, 50)));
}

}  // namespace
}  // namespace ostraca::test
