#include <future>

#include "storage/files.h"
#include "storage/model.h"
#include "storage/watched_system.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

using Step = WatchedSystem::Step;

bool syncs_log(Step step, const std::string& path) {
  return step == Step::Sync && Path(path).filename().string().starts_with("log-");
}

TEST_CASE("commits that wait for one sync share the next, and are invisible until then") {
  constexpr std::uint64_t kWriters = 8;
  WatchedSystem system;
  ScratchDatabase database(kSmall, system);
  std::atomic<int> syncs = 0;
  std::promise<void> release;
  system.watch([&, released = release.get_future().share()](Step step, const std::string& path) {
    if (syncs_log(step, path)) {
      ++syncs;
      released.wait();
    }
  });
  std::vector<std::future<void>> writers;
  for (std::uint64_t i = 0; i < kWriters; ++i) {
    writers.push_back(std::async(std::launch::async, [&, i] {
      database.commit({{std::to_string(i), "1"}});
    }));
    while (raw(database.store().latest()->commit) <= i || syncs == 0) {
      std::this_thread::yield();
    }
  }

  CHECK(database.contents().empty());
  CHECK(writers.front().wait_for(std::chrono::seconds(0)) == std::future_status::timeout);
  release.set_value();
  for (std::future<void>& writer : writers) {
    writer.get();
  }
  CHECK(syncs == 2);
  CHECK(database.contents().size() == kWriters);
  system.watch(nullptr);
}

TEST_CASE("after a failed sync the outcome is unknown, and the database only reads") {
  WatchedSystem system;
  ScratchDatabase database(kSmall, system);
  database.commit({{"a", "1"}});
  system.watch([](Step step, const std::string& path) {
    if (syncs_log(step, path)) {
      WatchedSystem::refuse(path);
    }
  });
  check_error(ErrorCode::Io, "outcome of the commit is unknown", [&] {
    database.commit({{"b", "2"}});
  });
  system.watch(nullptr);

  check_error(ErrorCode::Io, "takes no writes", [&] { database.commit({{"c", "3"}}); });
  check_error(ErrorCode::Io, "takes no writes", [&] { database.commit({{"b", "3"}}); });
  check_error(ErrorCode::Io, "takes no writes", [&] { database.store().checkpoint(); });
  CHECK(database.contents() == Entries{{"a", "1"}});
  database.close();
  system.cut_power();
  database.open();
  database.commit({{"d", "4"}});
  CHECK(database.contents() == Entries{{"a", "1"}, {"d", "4"}});
}

TEST_CASE("a damaged last frame of an earlier log segment is an error") {
  WatchedSystem system;
  ScratchDatabase database(kSmall, system);
  for (const char* value : {"first session", "second session"}) {
    database.commit({{"a", value}});
    system.refuse_changes();
    database.close();
    system.watch(nullptr);
    database.open();
  }
  system.refuse_changes();
  database.close();
  system.watch(nullptr);

  const Path segment = files_in(database.path(), "log-").front();
  flip_bit(segment, read_file(segment).find("first session"));
  check_error(ErrorCode::Damaged, "but 1 is next", [&] { database.open(); });
}

/// Creates, commits in and past the log, checkpoints, frees space, reopens and closes, and goes on
/// whatever fails. Each commit fills a structure of its own and overwrites a shared one.
class Lifetime {
 public:
  explicit Lifetime(WatchedSystem& system)
      : database_({.shards = 2, .memory = kMinMemoryBytes, .create = Create::OnFirstWrite},
                  system) {}

  void run() {
    commit();
    commit();
    attempt([&] { database_.store().checkpoint(); });
    commit(true);
    commit();
    attempt([&] { database_.store().checkpoint(); });
    if (attempt([&] { database_.reopen(); }) == Outcome::Done) {
      commit();
    }
    database_.close();
  }

  void check_recovery() {
    database_.open();
    Entries shared;
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      CAPTURE(i);
      const Entries own = database_.contents(structure_of(i));
      REQUIRE((own.empty() ? outcomes_[i] != Outcome::Done : outcomes_[i] != Outcome::Refused));
      if (!own.empty()) {
        REQUIRE((own == entries_of(i)));
        shared = own;
      }
    }
    REQUIRE((database_.contents() == shared));
    database_.commit(entries_of(0));
    database_.reopen();
    REQUIRE((database_.contents() == entries_of(0)));
  }

 private:
  enum class Outcome { Done, Refused, Unknown };

  static StructureId structure_of(std::size_t commit) {
    return static_cast<StructureId>(10 + commit);
  }
  static const Entries& entries_of(std::size_t commit) {
    static const std::array kinds{noise(6, 3000, 0), noise(6, 3000, 1), noise(6, 3000, 2),
                                  noise(6, 3000, 3), noise(6, 3000, 4)};
    return kinds.at(commit);
  }

  static Outcome attempt(const std::function<void()>& action) {
    try {
      action();
      return Outcome::Done;
    } catch (const Error& error) {
      INFO(error.message());
      REQUIRE(error.code() == ErrorCode::Io);
      return error.message().starts_with("the outcome") ? Outcome::Unknown : Outcome::Refused;
    }
  }

  void commit(bool past_log = false) {
    const std::size_t number = outcomes_.size();
    outcomes_.push_back(attempt([&] {
      database_.transact([&](txn::Transaction& transaction) {
        for (const StructureId id : {structure_of(number), kHome.structure}) {
          deal(transaction, entries_of(number), id);
          if (past_log) {
            transaction.write_sorted({});
          }
        }
      });
    }));
  }

  ScratchDatabase database_;
  std::vector<Outcome> outcomes_;
};

TEST_CASE("a failure at any step loses no acknowledged commit and leaves none partial") {
  const bool lasting = GENERATE(false, true);
  const bool power_cut = GENERATE(false, true);
  int failing = 0;
  for (bool reached = true; reached; ++failing) {
    CAPTURE(lasting, power_cut, failing);
    WatchedSystem system;
    Lifetime lifetime(system);
    std::atomic<int> steps = 0;
    system.watch([&](Step step, const std::string& path) {
      if (step == Step::Read && lasting) {
        return;
      }
      if (const int number = steps++; lasting ? number >= failing : number == failing) {
        WatchedSystem::refuse(path);
      }
    });
    lifetime.run();
    reached = steps > failing;
    system.watch(nullptr);
    if (power_cut) {
      system.cut_power();
    }
    lifetime.check_recovery();
  }
  CHECK(failing > 100);
}

}  // namespace
}  // namespace ostraca::test
