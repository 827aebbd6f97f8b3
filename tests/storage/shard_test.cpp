// The guards around LevelDB, at the seam.

#include "storage/shard.h"

#include <numeric>

#include "storage/files.h"
#include "storage/leveldb_env.h"
#include "storage/model.h"
#include "storage/watched_system.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

using storage::PageNumber;
using storage::ShardAccess;
using Step = WatchedSystem::Step;

std::string page(PageNumber number) {
  return Dice{std::mt19937_64(number)}.bytes(2000);
}

std::vector<PageNumber> numbers(PageNumber first, PageNumber last) {
  std::vector<PageNumber> all(last - first + 1);
  std::iota(all.begin(), all.end(), first);
  return all;
}

struct OneShard {
  OneShard() { open(ShardAccess::Create); }

  void open(ShardAccess access = ShardAccess::Write) {
    shard.reset();
    shard = storage::open_leveldb_shard(resources, folder.path(), access);
  }

  void write(PageNumber first, PageNumber last) const {
    for (const PageNumber number : numbers(first, last)) {
      shard->put(number, page(number));
    }
    shard->flush();
  }

  bool has(PageNumber number) const {
    std::string bytes;
    return shard->get(number, bytes) && bytes == page(number);
  }

  std::size_t count(PageNumber first, PageNumber last) const {
    return std::ranges::count_if(numbers(first, last), [this](PageNumber n) { return has(n); });
  }

  TempFolder folder;
  WatchedSystem system;
  storage::MemoryBudget budget{kMinMemoryBytes};
  storage::ShardResources resources{system, budget};
  std::unique_ptr<storage::Shard> shard;
};

TEST_CASE_METHOD(OneShard, "flushed pages survive a power cut, with no log of LevelDB's") {
  write(1, 400);
  open();
  write(401, 500);
  CHECK(files_in(folder.path(), ".log").empty());
  system.refuse_changes();
  shard.reset();
  system.watch(nullptr);
  system.cut_power();

  open();
  CHECK(count(1, 500) == 500);
  CHECK(shard->last_page() == 500);
}

TEST_CASE_METHOD(OneShard, "after one failed write a shard takes no more, and opens again") {
  const std::string file = GENERATE(".ldb", "MANIFEST");
  const Step failing = GENERATE(Step::Write, Step::Sync);
  write(1, 10);
  system.watch([&](Step step, const std::string& path) {
    if (step == failing && path.find(file) != std::string::npos) {
      WatchedSystem::refuse(path);
    }
  });
  check_error(ErrorCode::Io, "disk is broken", [&] { write(11, 20); });
  system.watch(nullptr);
  const auto after_failure = fingerprint(folder.path());

  check_error(ErrorCode::Io, "disk is broken", [&] { write(21, 30); });
  CHECK(count(1, 10) == 10);
  CHECK((fingerprint(folder.path()) == after_failure));
  open();
  CHECK(count(1, 10) == 10);
}

TEST_CASE_METHOD(OneShard, "a table that vanishes or cannot be read is an error, not an absence") {
  write(1, 10);
  open(ShardAccess::Read);
  SECTION("vanished") {
    std::filesystem::remove(files_in(folder.path(), ".ldb").front());
    check_error(ErrorCode::Io, "No such file", [&] { has(5); });
  }
  SECTION("unreadable") {
    CHECK(has(5));
    system.watch([](Step /*step*/, const std::string& path) { WatchedSystem::refuse(path); });
    check_error(ErrorCode::Io, "disk is broken", [&] { has(5); });
  }
}

TEST_CASE_METHOD(OneShard, "a damaged block is neither stepped over nor rewritten as good") {
  write(1, 10);
  const Path table = files_in(folder.path(), ".ldb").front();
  flip_bit(table, read_file(table).find(page(10)) + 100);

  check_error(ErrorCode::Damaged, "checksum", [&] { shard->last_page(); });
  check_error(ErrorCode::Damaged, "checksum", [&] { shard->erase(numbers(1, 5)); });
}

TEST_CASE_METHOD(OneShard, "erasing beside readers frees the space, and no page comes back") {
  constexpr PageNumber kPages = 1000;
  write(1, kPages);
  std::atomic<bool> erasing = true;
  std::atomic<std::size_t> misread = 0;
  std::thread reader([&] {
    for (PageNumber turn = 0; erasing; ++turn) {
      misread += has(kPages - turn % 100) ? 0 : 1;
    }
  });
  for (PageNumber first = 1; first < kPages - 100; first += 100) {
    shard->erase(numbers(first, first + 99));
    write(kPages + first, kPages + first);
  }
  erasing = false;
  reader.join();

  open();
  CHECK(misread == 0);
  CHECK(count(1, kPages) == 100);
  CHECK(bytes_in(folder.path(), ".ldb") < 130 * page(1).size());
}

}  // namespace
}  // namespace ostraca::test
