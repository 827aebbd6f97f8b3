#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "storage/system.h"
#include "types/memory_block.h"

namespace ostraca::storage {

using SegmentNumber = std::uint64_t;

inline constexpr std::string_view kFirstLogFile = "log-0-0000000001";

/// Which log a file belongs to. Group 0 is the main log; the others are for data that must stay in
/// a folder of its own.
struct LogName {
  std::string folder;
  std::uint64_t database = 0;
  std::uint32_t group = 0;
};

/// A sequence of frames, each synced before the next is written, in numbered segment files.
///
/// Segments are filled with zeros ahead of the frames, and later reused, so that a sync seldom has
/// to change a file's size. Checksums are seeded with the segment's number, which makes the frames
/// of a file's former life invalid.
///
/// A segment is written only once the next one exists. So the log always ends in an unwritten
/// segment, and a lost file cannot pass for its end.
class CommitLog {
 public:
  CommitLog(System& system, LogName name, SegmentNumber first, std::size_t segment_bytes);

  /// Starts a new log with the file `kFirstLogFile`.
  void create() { prepare_segment(first_); }

  /// Calls `replay(payload, path)` for each frame from the first segment on. A bad frame with no
  /// good one after it in its segment was torn by a crash; any other is damage.
  void recover(bool read_only,
               const std::function<void(std::string_view, const std::string&)>& replay);

  /// Durable when it returns. One thread at a time.
  void append(std::string_view payload);

  /// No later frame goes to a segment before this one. Thread-safe.
  SegmentNumber current_segment() const;

  /// Gives up the segments before `first`, and keeps `spare_bytes` of them for reuse. Thread-safe.
  void trim(SegmentNumber first, std::size_t spare_bytes);

  /// Closes the current segment, so that all written so far can be trimmed. Not during `append`.
  void end_segment();
  /// After `end_segment`, gives up all that was written and all space that was kept.
  void clear();

 private:
  std::string path_of(SegmentNumber number) const;
  std::uint64_t seed_of(SegmentNumber number) const;
  void find_segments();
  void prepare_segment(SegmentNumber number);
  void begin_segment();

  System& system_;
  const LogName name_;
  const std::size_t segment_bytes_;

  mutable std::mutex mutex_;
  SegmentNumber first_;
  SegmentNumber current_;
  std::vector<SegmentNumber> spares_;

  std::unique_ptr<File> file_;
  std::uint64_t file_bytes_ = 0;
  std::uint64_t end_ = 0;
  MemoryBlock staging_;  ///< Begins with the part of the last block that is in use.
};

}  // namespace ostraca::storage
