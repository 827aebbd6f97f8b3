#include "storage/commit_log.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "types/bytes.h"
#include "types/fail.h"
#include "types/hash.h"

namespace ostraca::storage {
namespace {

constexpr std::size_t kFrameAlignment = 8;
constexpr std::size_t kStagingBytes = 512 << 10;
constexpr std::size_t kSmallestGrowthBytes = 32 << 10;

struct FrameHeader {
  /// Of the two fields below, so that a search for frames is cheap.
  std::uint64_t header_checksum;
  std::uint64_t payload_bytes;
  std::uint64_t payload_checksum;

  std::uint64_t expected_checksum(std::uint64_t seed, std::uint64_t offset) const {
    return hash_bytes(bytes_of(*this).substr(sizeof header_checksum), seed + offset);
  }
};

[[noreturn]] void fail_missing(const std::string& path) {
  fail(ErrorCode::Damaged, "the log is damaged: {} is missing", path);
}

std::uint64_t round_up(std::uint64_t bytes, std::uint64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

std::optional<std::string_view> frame_at(std::string_view segment, std::size_t offset,
                                         std::uint64_t seed) {
  if (offset + sizeof(FrameHeader) > segment.size()) {
    return std::nullopt;
  }
  const auto header = load<FrameHeader>(&segment[offset]);
  const std::string_view rest = segment.substr(offset + sizeof header);
  if (header.payload_bytes == 0 || header.payload_bytes > rest.size() ||
      header.header_checksum != header.expected_checksum(seed, offset) ||
      header.payload_checksum != hash_bytes(rest.substr(0, header.payload_bytes), seed)) {
    return std::nullopt;
  }
  return rest.substr(0, header.payload_bytes);
}

}  // namespace

CommitLog::CommitLog(System& system, LogName name, SegmentNumber first, std::size_t segment_bytes)
    : system_(system),
      name_(std::move(name)),
      segment_bytes_(segment_bytes),
      first_(first),
      current_(first) {}

std::string CommitLog::path_of(SegmentNumber number) const {
  return fmt::format("{}/log-{}-{:010}", name_.folder, name_.group, number);
}

std::uint64_t CommitLog::seed_of(SegmentNumber number) const {
  return hash_bytes(bytes_of(number), name_.database + name_.group);
}

void CommitLog::find_segments() {
  const std::string prefix = fmt::format("log-{}-", name_.group);
  for (const std::string& name : system_.list(name_.folder)) {
    SegmentNumber number = 0;
    if (name.starts_with(prefix) &&
        std::from_chars(&name[prefix.size()], name.data() + name.size(), number).ec ==
            std::errc() &&
        path_of(number).ends_with(name)) {
      current_ = std::max(current_, number);
      if (number < first_) {
        spares_.push_back(number);
      }
    }
  }
}

void CommitLog::recover(bool read_only,
                        const std::function<void(std::string_view, const std::string&)>& replay) {
  find_segments();
  for (SegmentNumber number = first_; number <= current_; ++number) {
    const std::string path = path_of(number);
    if (!system_.exists(path)) {
      fail_missing(path);
    }
    const auto file = system_.open(path, OpenMode::Read);
    if (!read_only && number < current_) {
      file->sync();  // A killed process may have left a whole frame that is not yet on disk.
    }
    const std::string segment = file->read_all();
    const std::uint64_t seed = seed_of(number);
    std::size_t offset = 0;
    while (const auto payload = frame_at(segment, offset, seed)) {
      if (number == current_) {
        fail_missing(path_of(number + 1));
      }
      replay(*payload, path);
      offset += round_up(sizeof(FrameHeader) + payload->size(), kFrameAlignment);
    }
    for (std::size_t later = offset; later < segment.size(); later += kFrameAlignment) {
      if (frame_at(segment, later, seed)) {
        fail(ErrorCode::Damaged, "the log is damaged: {} has a bad record at byte {}", path,
             offset);
      }
    }
  }
}

void CommitLog::append(std::string_view payload) {
  if (file_ && end_ + sizeof(FrameHeader) + payload.size() > segment_bytes_) {
    end_segment();
  }
  if (!file_) {
    begin_segment();
  }
  const std::uint64_t seed = seed_of(current_);
  FrameHeader header{0, payload.size(), hash_bytes(payload, seed)};
  header.header_checksum = header.expected_checksum(seed, end_);

  char* const staged = staging_.data();
  std::uint64_t start = end_ / kBlockBytes * kBlockBytes;
  std::size_t used = end_ - start;
  for (std::string_view part : {bytes_of(header), payload}) {
    while (!part.empty()) {
      const std::size_t taken = part.copy(staged + used, kStagingBytes - used);
      part.remove_prefix(taken);
      if ((used += taken) == kStagingBytes) {
        file_->write(std::exchange(start, start + used), {staged, kStagingBytes});
        used = 0;
      }
    }
  }
  std::size_t padded = round_up(used, kBlockBytes);
  if (start + padded > file_bytes_) {
    padded =
        std::min(padded + std::max<std::size_t>(file_bytes_, kSmallestGrowthBytes), kStagingBytes);
    file_bytes_ = start + padded;
  }
  std::memset(staged + used, 0, padded - used);
  file_->write(start, {staged, padded});
  file_->sync();

  used = round_up(used, kFrameAlignment);
  end_ = start + used;
  std::memmove(staged, staged + used / kBlockBytes * kBlockBytes, used % kBlockBytes);
}

void CommitLog::prepare_segment(SegmentNumber number) {
  std::optional<SegmentNumber> spare;
  if (const std::lock_guard lock(mutex_); !spares_.empty()) {
    spare = spares_.back();
    spares_.pop_back();
  }
  if (spare) {
    system_.rename(path_of(*spare), path_of(number));
  } else {
    system_.open(path_of(number), OpenMode::Write);
  }
  system_.sync_folder(name_.folder);
}

void CommitLog::begin_segment() {
  prepare_segment(current_ + 1);
  file_ = system_.open(path_of(current_), OpenMode::Unbuffered);
  file_bytes_ = file_->size() / kBlockBytes * kBlockBytes;
  end_ = 0;
  if (staging_.size() == 0) {
    staging_ = MemoryBlock(kStagingBytes);
  }
}

void CommitLog::end_segment() {
  const std::lock_guard lock(mutex_);
  current_ += file_ ? 1 : 0;
  file_.reset();
}

void CommitLog::clear() {
  trim(current_, 0);
  if (system_.open(path_of(current_), OpenMode::Read)->size() > 0) {
    system_.open(path_of(current_), OpenMode::Replace);
  }
}

SegmentNumber CommitLog::current_segment() const {
  const std::lock_guard lock(mutex_);
  return current_;
}

void CommitLog::trim(SegmentNumber first, std::size_t spare_bytes) {
  std::vector<SegmentNumber> surplus;
  {
    const std::lock_guard lock(mutex_);
    for (; first_ < first; ++first_) {
      spares_.push_back(first_);
    }
    for (; spares_.size() > spare_bytes / segment_bytes_; spares_.pop_back()) {
      surplus.push_back(spares_.back());
    }
  }
  for (const SegmentNumber number : surplus) {
    system_.remove(path_of(number));
  }
}

}  // namespace ostraca::storage
