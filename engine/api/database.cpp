#include "ostraca/database.h"

#include "api/context.h"
#include "ostraca/gene.h"
#include "routing/gene.h"

namespace ostraca {

using Kind = sql::Session::Kind;

static_assert(kGeneEpoch.time_since_epoch() == std::chrono::milliseconds(routing::kDefaultEpochMs));

std::string_view version() {
  return OSTRACA_VERSION;
}

int gene_of(ValueView shard_key) {
  std::string key;
  append_key(key, shard_key);
  return raw(routing::slot_of_key(key));
}

Database Database::open(const std::filesystem::path& folder, const Options& options) {
  return Database(
      std::make_shared<api::Context>(std::make_shared<sql::Engine>(folder.string(), options)));
}

Database& Database::operator=(Database&& other) noexcept {
  const Database replaced(std::exchange(context_, std::exchange(other.context_, nullptr)));
  return *this;
}

Database::~Database() {
  try {
    close();
  } catch (const std::exception&) {
    // The log has every commit, and the next open replays it.
  }
}

void Database::close() {
  if (context_) {
    context_->engine()->close();
  }
}

int Database::shard_count() const {
  return static_cast<int>(context()->engine()->store.shard_count());
}

Connection Database::connect() const {
  return Connection(std::make_shared<api::Context>(*context(), Kind::Connection));
}

void Database::run_transaction(const std::function<void(Transaction&)>& body) const {
  context()->check_outside_transact();
  txn::run_transaction(context_->engine()->coordinator, [&](txn::Transaction& attempt) {
    const auto session = std::make_shared<api::Context>(*context_, Kind::Transact);
    Transaction transaction(session);
    session->lend(attempt, [&] { body(transaction); });
  });
}

}  // namespace ostraca
