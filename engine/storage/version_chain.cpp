#include "storage/version_chain.h"

namespace ostraca::storage {

VersionPtr VersionChain::snapshot() {
  Stripe& stripe = stripes_[this_threads_stripe()];
  if (const std::lock_guard lock(stripe.lock); stripe.handle) {
    return stripe.handle;
  }
  struct alignas(kCacheLineBytes) Holder {
    VersionPtr version;
  };
  const auto holder = std::make_shared<Holder>();
  const std::lock_guard published_lock(published_mutex_);
  holder->version = published_;
  const std::lock_guard lock(stripe.lock);
  stripe.handle = VersionPtr(holder, published_.get());
  return stripe.handle;
}

void VersionChain::publish(VersionPtr version) {
  std::array<VersionPtr, kStripes> stale;  // Released last: that may free a whole buffer.
  const std::lock_guard published_lock(published_mutex_);
  std::swap(published_, version);
  // All stripes change at once, so that no reader sees a commit and a later reader misses it: one
  // that finds its stripe empty waits for this lock.
  for (std::size_t i = 0; i < kStripes; ++i) {
    const std::lock_guard lock(stripes_[i].lock);
    stale[i] = std::move(stripes_[i].handle);
  }
}

void VersionChain::advance(Version next, std::vector<const BufferNode*> replaced) {
  const auto trace = std::make_shared<Trace>();
  trace->commit = next.commit;
  VersionPtr version(new Version(std::move(next)), [trace](const Version* released) {
    delete released;
    trace->released.store(true, std::memory_order_release);
  });
  traces_.push_back(trace);
  made_by_commit_ =
      latest_ && latest_->commit != version->commit && latest_->generation == version->generation;
  if (latest_ && latest_->active.memory == version->active.memory) {
    traces_[traces_.size() - 2]->replaced = std::move(replaced);
  } else {
    for (const auto& older : traces_) {
      older->replaced = {};
    }
  }
  latest_ = std::move(version);
  recycle_unreachable();
}

Version* VersionChain::unshared_latest() const {
  if (!made_by_commit_ || latest_.use_count() > 1) {
    return nullptr;
  }
  std::atomic_thread_fence(std::memory_order_acquire);  // Its last reader has finished.
  return const_cast<Version*>(latest_.get());
}

void VersionChain::extended(const std::vector<const BufferNode*>& replaced) {
  traces_.back()->commit = latest_->commit;
  std::vector<const BufferNode*>& older = traces_[traces_.size() - 2]->replaced;
  older.insert(older.end(), replaced.begin(), replaced.end());
}

// A replaced node is visible from the commit that made it until the one that replaced it. When a
// version is released, its nodes that an older one can see pass to that, and the rest are free. So
// a long read holds one version's nodes rather than all garbage since.
void VersionChain::recycle_unreachable() {
  std::size_t kept = 0;
  for (std::shared_ptr<Trace>& trace : traces_) {
    if (!trace->released.load(std::memory_order_acquire)) {
      std::swap(traces_[kept++], trace);
      continue;
    }
    Trace* older = kept > 0 ? traces_[kept - 1].get() : nullptr;
    for (const BufferNode* node : trace->replaced) {
      if (older != nullptr && node->stamp <= raw(older->commit)) {
        older->replaced.push_back(node);
      } else {
        latest_->active.memory->recycle(node);
      }
    }
  }
  traces_.resize(kept);
}

}  // namespace ostraca::storage
