#include "api/execution.h"

namespace ostraca::api {
namespace {

constexpr std::size_t kMostIdle = 4;

}  // namespace

Pool::Pool(std::shared_ptr<sql::Engine> engine, std::shared_ptr<const sql::ast::Script> script)
    : engine_(std::move(engine)), script_(std::move(script)) {
  idle_.reserve(kMostIdle);
}

Pool::~Pool() = default;

Result Pool::run(std::shared_ptr<Pool> pool, sql::Session& session, Arguments arguments) {
  if (pool->engine_ != session.engine()) {
    fail(ErrorCode::Misuse, "the statement was prepared for another database");
  }
  Execution* execution = nullptr;
  if (const std::lock_guard lock(pool->lock_); !pool->idle_.empty()) {
    execution = pool->idle_.back().release();
    pool->idle_.pop_back();
  }
  execution = execution != nullptr ? execution : new Execution(*pool->script_);
  return execution->start(std::move(pool), session, arguments);
}

Result Execution::start(std::shared_ptr<Pool> pool, sql::Session& session, Arguments arguments) {
  pool_ = std::move(pool);
  Result result(this);
  run_.start(session, arguments);
  if (row_.columns_ != run_.columns()) {
    row_.columns_ = run_.columns();
  }
  row_.values_ = {};
  at_end_ = false;
  return result;
}

void Execution::release() noexcept {
  run_.finish();
  error_ = nullptr;
  if (!read_ahead_.empty() || row_.owned_) {
    read_ahead_ = std::vector<Row>();
    row_ = {};
    handed_out_ = 0;
  }
  const std::shared_ptr<Pool> pool = std::move(pool_);
  std::unique_ptr<Execution> self(this);
  if (const std::lock_guard lock(pool->lock_); pool->idle_.size() < kMostIdle) {
    pool->idle_.push_back(std::move(self));
  }
}

template <class Step>
auto Execution::guarded(const Step& step) {
  if (error_) [[unlikely]] {
    std::rethrow_exception(error_);
  }
  try {
    return step();
  } catch (...) {
    error_ = std::current_exception();
    run_.finish();
    throw;
  }
}

const Row* Execution::pull() {
  const ValueView* values = nullptr;
  if (!at_end_) {
    pool_->engine_->check_open();
    values = run_.next();
  }
  if (values != nullptr) {
    row_.values_ = {values, row_.columns_->size()};
    return &row_;
  }
  if (!std::exchange(at_end_, true)) {
    row_.values_ = {};
    if (run_.page() == nullptr) {  // Tokens are worked out later, from the same snapshot.
      run_.finish();
    }
  }
  return nullptr;
}

const Row* Execution::next() {
  return guarded(
      [this] { return handed_out_ < read_ahead_.size() ? &read_ahead_[handed_out_++] : pull(); });
}

std::optional<std::string> Execution::token(bool next) {
  return guarded([&]() -> std::optional<std::string> {
    query::Page* page = run_.page();
    if (page == nullptr) {
      return std::nullopt;
    }
    if (!at_end_) {
      Row current = row_.values_.empty() ? Row() : row_;  // The caller may still be looking at it.
      while (const Row* row = pull()) {
        read_ahead_.push_back(*row);
      }
      if (current.owned_) {
        row_ = std::move(current);
      }
    }
    return next ? page->next_token() : page->prev_token();
  });
}

}  // namespace ostraca::api
