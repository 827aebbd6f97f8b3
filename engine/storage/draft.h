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

  /// Goes back to the generation of an earlier `version`.
  void undo_to(const GenerationPtr& earlier);

  void publish(std::shared_ptr<const Metadata> metadata);

 private:
  struct Step {
    GenerationPtr result;
    PagesByShard written;  ///< Ascending.
    PagesByShard replaced;
  };

  const GenerationPtr& generation() const {
    return steps_.empty() ? base_->generation : steps_.back().result;
  }

  void fold_unused_steps();
  void fold(Step& earlier, Step& later);

  Store& store_;
  VersionPtr base_;
  std::vector<Step> steps_;
};

}  // namespace ostraca::storage
