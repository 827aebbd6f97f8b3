#include "storage/draft.h"

#include "types/fail.h"

namespace ostraca::storage {

Draft::Draft(Store& store) : store_(store) {
  store_.create_if_new();
  const std::lock_guard maintenance(store_.maintenance_mutex_);
  store_.check_writable();
  store_.write_checkpoint(core_count());
  base_ = store_.latest();
}

Draft::~Draft() {
  undo_to(0);
  store_.sweep_later();
}

VersionPtr Draft::version(std::shared_ptr<const Metadata> metadata) const {
  return std::make_shared<Version>(
      Version{base_->commit, std::move(metadata), {}, nullptr, generation()});
}

void Draft::add_step(const ChangeSet& changes, const Metadata& metadata) {
  const std::lock_guard maintenance(store_.maintenance_mutex_);
  store_.check_writable();
  const std::vector<PageLedger>& ledgers = store_.pages().ledgers();
  std::vector<PageNumber> first_pages;
  first_pages.reserve(ledgers.size());
  for (const PageLedger& ledger : ledgers) {
    first_pages.push_back(ledger.next_page());
  }
  const auto pages_written = [&] {
    PagesByShard pages(ledgers.size());
    for (std::size_t shard = 0; shard < ledgers.size(); ++shard) {
      for (PageNumber page = first_pages[shard]; page < ledgers[shard].next_page(); ++page) {
        pages[shard].push_back(page);
      }
    }
    return pages;
  };
  try {
    Step step;
    step.result =
        store_.generations_->write(*generation(), changes, metadata, core_count(), step.replaced);
    step.written = pages_written();
    steps_.push_back(std::move(step));
  } catch (...) {
    store_.generations_->retire(nullptr, pages_written());
    throw;
  }
}

void Draft::undo_to(std::size_t steps) {
  if (steps_.size() <= steps) {
    return;
  }
  const std::lock_guard maintenance(store_.maintenance_mutex_);
  for (; steps_.size() > steps; steps_.pop_back()) {
    store_.generations_->retire(steps_.back().result, std::move(steps_.back().written));
  }
}

void Draft::publish(std::shared_ptr<const Metadata> metadata) {
  const std::lock_guard maintenance(store_.maintenance_mutex_);
  store_.check_writable();
  const Version published{successor(base_->commit), std::move(metadata), {}, nullptr, generation()};
  try {
    store_.fail_on_error("publishing a large commit", [&] {
      GenerationPtr before = std::exchange(base_, nullptr)->generation;
      for (Step& step : std::exchange(steps_, {})) {
        store_.generations_->retire(std::exchange(before, step.result), std::move(step.replaced));
      }
      store_.install(published, published.generation, store_.log_->current_segment());
    });
  } catch (const Error& error) {
    fail(ErrorCode::Io, "the outcome of the commit is unknown, because {}", error.what());
  }
}

}  // namespace ostraca::storage
