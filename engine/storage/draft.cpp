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
  if (base_) {
    undo_to(base_->generation);
  }
  store_.sweep_later();
}

VersionPtr Draft::version(std::shared_ptr<const Metadata> metadata) const {
  return std::make_shared<Version>(
      Version{base_->commit, std::move(metadata), {}, nullptr, generation()});
}

void Draft::add_step(const ChangeSet& changes, const Metadata& metadata) {
  const std::lock_guard maintenance(store_.maintenance_mutex_);
  store_.check_writable();
  fold_unused_steps();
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
    store_.generations_->discard(pages_written());
    throw;
  }
}

// Every step rewrites pages all over a scattered index. Were they all kept until the commit, a
// large update would take many times the size of its table.
void Draft::fold_unused_steps() {
  for (std::size_t later = steps_.size(); later-- > 1;) {
    if (steps_[later - 1].result.use_count() == 1) {
      fold(steps_[later - 1], steps_[later]);
      steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(later - 1));
    }
  }
  store_.fail_on_error("freeing space", [&] { store_.generations_->sweep(false); });
}

// Makes `later` do the work of both. The pages that only `earlier` had are dead, and so are cached
// copies, which a reader of any other generation can make again.
void Draft::fold(Step& earlier, Step& later) {
  PagesByShard dead(earlier.written.size());
  for (std::size_t shard = 0; shard < dead.size(); ++shard) {
    std::vector<PageNumber>& written = earlier.written[shard];
    for (const PageNumber page : later.replaced[shard]) {
      const bool is_dead = is_only_cached(page) || std::ranges::binary_search(written, page);
      (is_dead ? dead : earlier.replaced)[shard].push_back(page);
    }
    std::ranges::sort(dead[shard]);
    std::erase_if(written,
                  [&](PageNumber page) { return std::ranges::binary_search(dead[shard], page); });
    written.insert(written.end(), later.written[shard].begin(), later.written[shard].end());
  }
  later.written = std::move(earlier.written);
  later.replaced = std::move(earlier.replaced);
  store_.generations_->discard(std::move(dead));
}

void Draft::undo_to(const GenerationPtr& earlier) {
  if (generation() == earlier) {
    return;
  }
  const std::lock_guard maintenance(store_.maintenance_mutex_);
  for (; !steps_.empty() && generation() != earlier; steps_.pop_back()) {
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
