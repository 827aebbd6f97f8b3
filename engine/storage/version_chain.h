#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "storage/threads.h"
#include "storage/version.h"

namespace ostraca::storage {

/// The versions in use: the latest, which the next commit builds on, the published one, which is on
/// disk and which readers get, and the older ones that readers still hold.
///
/// `snapshot` is thread-safe. The owner serialises all other calls.
class VersionChain {
 public:
  VersionPtr snapshot();

  const VersionPtr& latest() const { return latest_; }

  /// `replaced` has the nodes of the active buffer that the latest version has and `next` lacks.
  void advance(Version next, std::vector<const BufferNode*> replaced = {});
  /// The latest version if the last commit made it and nobody else has it. The next commit may then
  /// change it in place, and call `extended` rather than `advance`.
  Version* unshared_latest() const;
  void extended(const std::vector<const BufferNode*>& replaced);
  void publish(VersionPtr version);

  /// No version in use is older.
  CommitNumber oldest_commit() const { return traces_.front()->commit; }

 private:
  struct Trace {
    CommitNumber commit{};
    std::atomic<bool> released = false;
    std::vector<const BufferNode*> replaced;  ///< By later versions.
  };

  /// A handle on the published version with a reference count of its own, which the threads of
  /// other stripes never touch.
  struct alignas(kCacheLineBytes) Stripe {
    SpinLock lock;
    VersionPtr handle;
  };

  void recycle_unreachable();

  VersionPtr latest_;
  bool made_by_commit_ = false;
  std::vector<std::shared_ptr<Trace>> traces_;  ///< Oldest first.
  std::mutex published_mutex_;
  VersionPtr published_;
  std::array<Stripe, kStripes> stripes_;
};

}  // namespace ostraca::storage
