// LMDB has no cache of its own to limit: it maps the whole file.

#include <fmt/format.h>
#include <lmdb.h>

#include <stdexcept>

#include "kv/store.h"

namespace ostraca::bench::kv {
namespace {

void check(int code) {
  if (code != MDB_SUCCESS) {
    throw std::runtime_error(mdb_strerror(code));
  }
}

/// As `check`, but false for a key that is not there.
bool found(int code) {
  if (code == MDB_NOTFOUND) {
    return false;
  }
  check(code);
  return true;
}

MDB_val to_val(std::string_view bytes) {
  return {bytes.size(), const_cast<char*>(bytes.data())};
}

std::string_view to_view(const MDB_val& val) {
  return {static_cast<const char*>(val.mv_data), val.mv_size};
}

using Txn = std::unique_ptr<MDB_txn, decltype(&mdb_txn_abort)>;

Txn begin_txn(MDB_env* env, unsigned flags = 0) {
  MDB_txn* txn = nullptr;
  check(mdb_txn_begin(env, nullptr, flags, &txn));
  return {txn, mdb_txn_abort};
}

MDB_cursor* open_cursor(const Txn& txn, MDB_dbi space) {
  MDB_cursor* cursor = nullptr;
  check(mdb_cursor_open(txn.get(), space, &cursor));
  return cursor;
}

/// Renews one transaction and its cursors, which allocates nothing.
class LmdbReader : public Reader {
 public:
  LmdbReader(MDB_env* env, const std::vector<MDB_dbi>& spaces) : txn_(begin_txn(env, MDB_RDONLY)) {
    for (const MDB_dbi space : spaces) {
      cursors_.emplace_back(open_cursor(txn_, space), mdb_cursor_close);
    }
    mdb_txn_reset(txn_.get());
  }

  void begin() override { check(mdb_txn_renew(txn_.get())); }
  void end() noexcept override { mdb_txn_reset(txn_.get()); }

  void get(Space space, std::span<const std::string_view> keys,
           std::span<std::string_view> values) override {
    // A cursor skips the descent when the next key is on the same leaf.
    MDB_cursor* cursor = renewed_cursor(space);
    for (std::size_t position = 0; position < keys.size(); ++position) {
      MDB_val key = to_val(keys[position]);
      MDB_val value{};
      values[position] = found(mdb_cursor_get(cursor, &key, &value, MDB_SET)) ? to_view(value) : "";
    }
  }

  const Entry* seek(Space space, std::string_view key) override {
    position_ = renewed_cursor(space);
    return move(to_val(key), key.empty() ? MDB_FIRST : MDB_SET_RANGE);
  }

  const Entry* next() override { return move({}, MDB_NEXT); }

 private:
  MDB_cursor* renewed_cursor(Space space) {
    check(mdb_cursor_renew(txn_.get(), cursors_[space].get()));
    return cursors_[space].get();
  }

  const Entry* move(MDB_val key, MDB_cursor_op how) {
    MDB_val value{};
    if (!found(mdb_cursor_get(position_, &key, &value, how))) {
      return nullptr;
    }
    entry_ = {to_view(key), to_view(value)};
    return &entry_;
  }

  Txn txn_;
  std::vector<std::unique_ptr<MDB_cursor, decltype(&mdb_cursor_close)>> cursors_;
  MDB_cursor* position_ = nullptr;
  Entry entry_;
};

class LmdbAppender : public SortedWriter {
 public:
  LmdbAppender(MDB_env* env, MDB_dbi space)
      : txn_(begin_txn(env)), cursor_(open_cursor(txn_, space)) {}

  void add(const Entry& entry) override {
    MDB_val key = to_val(entry.key);
    MDB_val value = to_val(entry.value);
    check(mdb_cursor_put(cursor_, &key, &value, MDB_APPEND));
  }

  void finish() override { check(mdb_txn_commit(txn_.release())); }

 private:
  Txn txn_;
  MDB_cursor* cursor_;  ///< Ends with the transaction.
};

class LmdbStore : public Store {
 public:
  LmdbStore(const Setup& setup, const std::vector<SpaceInfo>& spaces) {
    MDB_env* env = nullptr;
    check(mdb_env_create(&env));
    env_.reset(env);
    check(mdb_env_set_mapsize(env, std::size_t{1} << 39));
    check(mdb_env_set_maxdbs(env, static_cast<MDB_dbi>(spaces.size())));
    check(mdb_env_open(env, setup.folder.c_str(), MDB_NOTLS | MDB_NOMEMINIT, 0644));
    Txn txn = begin_txn(env);
    for (const SpaceInfo& space : spaces) {
      check(mdb_dbi_open(txn.get(), space.name.c_str(), MDB_CREATE, &spaces_.emplace_back()));
    }
    check(mdb_txn_commit(txn.release()));
  }

  std::unique_ptr<Reader> reader() override {
    return std::make_unique<LmdbReader>(env_.get(), spaces_);
  }

  void write(std::span<const Change> changes) override {
    Txn txn = begin_txn(env_.get());
    for (const Change& change : changes) {
      MDB_val key = to_val(change.entry.key);
      MDB_val value = to_val(change.entry.value);
      if (change.erase) {
        found(mdb_del(txn.get(), spaces_[change.space], &key, nullptr));
      } else {
        check(mdb_put(txn.get(), spaces_[change.space], &key, &value, 0));
      }
    }
    check(mdb_txn_commit(txn.release()));
  }

  std::unique_ptr<SortedWriter> sorted_writer(Space space) override {
    return std::make_unique<LmdbAppender>(env_.get(), spaces_[space]);
  }

 private:
  std::unique_ptr<MDB_env, decltype(&mdb_env_close)> env_{nullptr, mdb_env_close};
  std::vector<MDB_dbi> spaces_;
};

Stores open_lmdb(const Setup& setup, const std::vector<SpaceInfo>& spaces) {
  Stores stores;
  stores.push_back(std::make_unique<LmdbStore>(setup, spaces));
  return stores;
}

}  // namespace
}  // namespace ostraca::bench::kv

ostraca::bench::EngineKind ostraca::bench::lmdb_engine() {
  std::array<int, 3> version{};
  mdb_version(&version[0], &version[1], &version[2]);
  return kv::make_engine(
      {.name = "lmdb", .title = "LMDB", .version = fmt::to_string(fmt::join(version, "."))},
      kv::open_lmdb);
}
