#include "storage/files.h"
#include "storage/model.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

namespace fs = std::filesystem;

/// A closed database whose trees have a directory and a patch.
struct Closed {
  Closed() {
    database.commit(entries);
    database.store().checkpoint();
    entries.begin()->second = "patched";
    database.commit({*entries.begin()});
    database.close();
  }

  Path shard_one() const { return database.path() / "shard-0001"; }

  /// False if it failed.
  bool reads_right_or_fails() {
    std::optional<Entries> found;
    try {
      database.open();
      found = database.contents();
    } catch (const Error& error) {
      INFO(error.message());
      REQUIRE((error.code() == ErrorCode::Damaged || error.code() == ErrorCode::Io));
    }
    database.close();
    REQUIRE((!found || *found == entries));
    return found.has_value();
  }

  void check_only_shard_one_fails(std::string_view cause) {
    database.open();
    const txn::Reader reader = database.reader();
    const txn::Source source = reader.source(kHome.structure);
    CHECK(get(source, ShardId{0}, key_of(0)) == "patched");
    check_error(ErrorCode::Damaged, cause, [&] { get(source, ShardId{1}, key_of(1)); });
    check_error(ErrorCode::Damaged, cause, [&] { scan(reader); });
    check_error(ErrorCode::Damaged, cause, [&] {
      database.commit(noise(2, 10), StructureId{3});
      database.store().checkpoint();
    });
  }

  Entries entries = noise(200, 100);
  ScratchDatabase database;
};

TEST_CASE_METHOD(Closed, "a flipped bit in any file gives an error or the right entries") {
  database.options().read_only = true;
  std::size_t noticed = 0;
  for (const Path& file : files_in(database.path())) {
    const std::size_t size = fs::file_size(file);
    // Every byte of the small files, and of the index and footer that end a table.
    for (std::size_t offset = 0; offset<size; offset += size - offset> 400 ? 61 : 1) {
      CAPTURE(file, offset);
      flip_bit(file, offset, static_cast<int>(offset % 8));
      noticed += reads_right_or_fails() ? 0 : 1;
      flip_bit(file, offset, static_cast<int>(offset % 8));
    }
  }
  CHECK(noticed > 1000);
}

TEST_CASE_METHOD(Closed, "a lost or shortened file gives an error or the right entries") {
  const TempFolder intact;
  replace_folder(intact.path() / "db", database.path());
  for (const Path& file : files_in(database.path())) {
    for (const int quarters_kept : {-1, 0, 2, 3}) {
      CAPTURE(file, quarters_kept);
      if (quarters_kept < 0) {
        fs::remove(file);
      } else {
        fs::resize_file(file, fs::file_size(file) * quarters_kept / 4);
      }
      reads_right_or_fails();
      replace_folder(database.path(), intact.path() / "db");
    }
  }
}

TEST_CASE_METHOD(Closed, "a missing shard is an error, and is not created anew") {
  fs::remove_all(shard_one());
  check_only_shard_one_fails("shard 1 is missing");
  CHECK_FALSE(fs::exists(shard_one()));
}

TEST_CASE_METHOD(Closed, "a shard with a missing table is an error") {
  fs::remove(files_in(shard_one(), ".ldb").front());
  check_only_shard_one_fails("missing files");
}

TEST_CASE_METHOD(Closed, "a shard that has forgotten its tables is refused before it erases them") {
  const Path manifest = files_in(shard_one(), "MANIFEST").front();
  fs::resize_file(manifest, fs::file_size(manifest) - 1);
  const auto before = fingerprint(shard_one());
  check_only_shard_one_fails("damaged");
  CHECK((fingerprint(shard_one()) == before));
}

TEST_CASE_METHOD(Closed, "a stale shard is refused") {
  const TempFolder backup;
  replace_folder(backup.path() / "shard", shard_one());
  database.open();
  database.commit(noise(2, 10), StructureId{2});
  database.close();

  replace_folder(shard_one(), backup.path() / "shard");
  check_only_shard_one_fails("stale");
}

TEST_CASE_METHOD(Closed, "a shard of another database is refused, even with the same entries") {
  const Closed twin;
  replace_folder(shard_one(), twin.shard_one());
  check_only_shard_one_fails("another database");
}

TEST_CASE_METHOD(Closed, "one shard cannot stand in for another") {
  replace_folder(shard_one(), database.path() / "shard-0000");
  check_only_shard_one_fails("shard 1 in");
}

TEST_CASE_METHOD(Closed, "a checkpoint that meets damage fails, and the log keeps its commits") {
  const Path table = files_in(shard_one(), ".ldb").front();
  const std::size_t offset = read_file(table).find(entries.rbegin()->second.substr(20, 20));
  flip_bit(table, offset);
  database.open();
  database.transact([&](txn::Transaction& transaction) {
    transaction.writer().write({kHome.structure, ShardId{1}}, storage::ChangeKind::Insert,
                               key_of(1000), entries[key_of(1000)] = "new");
  });
  check_error(ErrorCode::Damaged, "checksum", [&] { database.store().checkpoint(); });
  database.close();

  flip_bit(table, offset);
  database.open();
  CHECK((database.contents() == entries));
}

}  // namespace
}  // namespace ostraca::test
