#include "storage/commit_log.h"

#include "storage/files.h"
#include "storage/model.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

using storage::CommitLog;
using storage::SegmentNumber;
using Frames = std::vector<std::string>;

class ScratchLog {
 public:
  ScratchLog() { open(1).create(); }

  CommitLog& open(SegmentNumber first) {
    constexpr std::size_t kSegmentBytes = 64 << 10;
    return log_.emplace(storage::System::native(), storage::LogName{folder_.path(), 42}, first,
                        kSegmentBytes);
  }

  Frames recover(SegmentNumber first = 1) {
    Frames frames;
    open(first).recover(false, [&](std::string_view frame, const std::string& /*path*/) {
      frames.emplace_back(frame);
    });
    return frames;
  }

  Frames append(const std::vector<std::size_t>& sizes) {
    Frames frames;
    for (const std::size_t size : sizes) {
      log_->append(frames.emplace_back(dice_.bytes(size)));
    }
    return frames;
  }

  CommitLog* operator->() { return &*log_; }
  std::vector<Path> files() const { return files_in(folder_.path()); }

 private:
  TempFolder folder_;
  Dice dice_;
  std::optional<CommitLog> log_;
};

TEST_CASE("the log replays frames of every size, across blocks and segments") {
  constexpr std::size_t kHeader = 24;
  ScratchLog log;
  const Frames frames =
      log.append({4096 - kHeader, 1, 4000, 7, 30'000, 40'000, 9, (512 << 10) - kHeader,
                  (512 << 10) - kHeader - 3, 1'500'001, 2});
  CHECK((log.recover() == frames));
}

TEST_CASE("a torn last frame is dropped, and the log goes on after it") {
  ScratchLog log;
  Frames frames = log.append({100, 5000, 9000});
  const Path segment = log.files().front();
  std::string bytes = read_file(segment);
  const std::size_t last = bytes.find(frames.back());
  frames.pop_back();

  SECTION("when its end was lost") {
    bytes.replace(last + 8000, 1000, 1000, '\0');
  }
  SECTION("when its header was lost") {
    bytes.replace(last - 24, 512, 512, '\0');
  }
  SECTION("when the file did not grow") {
    bytes.resize(2 * storage::kBlockBytes);
  }
  write_file(segment, bytes);
  CHECK((log.recover() == frames));
  frames.push_back(log.append({300}).front());
  CHECK((log.recover() == frames));
}

TEST_CASE("a flipped bit anywhere before the last frame is damage") {
  ScratchLog log;
  log.append({8, 40, 16});
  const Path segment = log.files().front();
  for (std::size_t offset = 0; offset < 24 + 8 + 24 + 40; ++offset) {
    CAPTURE(offset);
    flip_bit(segment, offset);
    check_error(ErrorCode::Damaged, "bad record", [&] { log.recover(); });
    flip_bit(segment, offset);
  }
}

TEST_CASE("lost files never pass for the end of the log") {
  ScratchLog log;
  log.append({40'000, 40'000, 40'000});
  const std::vector<Path> files = log.files();
  REQUIRE(files.size() == 4);
  const unsigned lost = GENERATE(range(1U, 16U));
  for (std::size_t i = 0; i < files.size(); ++i) {
    if ((lost >> i & 1) != 0) {
      std::filesystem::remove(files[i]);
    }
  }
  check_error(ErrorCode::Damaged, "is missing", [&] { log.recover(); });
}

TEST_CASE("a reused file does not bring back the frames of its former life") {
  ScratchLog log;
  SegmentNumber first = 1;
  for (int round = 0; round < 5; ++round) {
    log.append({1000, 1000, 1000});
    log->end_segment();
    first = log->current_segment();
    log->trim(first, 1 << 20);
  }
  const Frames frames = log.append({1000});

  CHECK(log.files().size() == 2);
  CHECK((log.recover(first) == frames));
}

}  // namespace
}  // namespace ostraca::test
