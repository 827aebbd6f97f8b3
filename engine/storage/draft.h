#pragma once

#include <vector>

#include "storage/store.h"

namespace ostraca::storage {

/// A commit too large for the log. It is written straight into the shards, step by step, as
/// generations that nobody else sees, and one new manifest then publishes it whole.
///
/// No other commit may be appended while a draft exists. Destroying it unpublished undoes it.
class Draft {
 public:
  /// Checkpoints first, so that the latest version has nothing in its buffers.
  explicit Draft(Store& store);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// The latest version with all steps so far, and with this catalog.
  VersionPtr version(std::shared_ptr<const Metadata> metadata) const;

  /// On failure, the draft is as it was.
  void add_step(const ChangeSet& changes, const Metadata& metadata);

  std::size_t steps() const { return steps_.size(); }
  void undo_to(std::size_t steps);

  void publish(std::shared_ptr<const Metadata> metadata);

 private:
  struct Step {
    GenerationPtr result;
    PagesByShard written;
    PagesByShard replaced;
  };

  const GenerationPtr& generation() const {
    return steps_.empty() ? base_->generation : steps_.back().result;
  }

  Store& store_;
  VersionPtr base_;
  std::vector<Step> steps_;
};

}  // namespace ostraca::storage
