#include "run/lane.h"

#include <algorithm>

namespace ostraca::bench {

Lane::Lane(const Stage& stage, const Operation& operation, Way way, int thread)
    : stage_(stage), operation_(operation) {
  // Operations differ in their draws, or one would find its rows cached by the one before.
  Checksum name;
  name.add_text(operation.name);
  seed_ = workload::Random(stage.settings.seed, name.value() + thread).bits();

  for (const Query& query : operation.queries) {
    calls_.push_back(stage.engine.prepare(query, way, thread));
  }
  if (operation.kind != Kind::Read) {
    get_ = stage.engine.prepare(stage.workload.get_query(), way, thread);
  }
  if (const Query& query = operation.queries.front(); query.uses_cursor()) {
    // Enough to reach a quarter of the rows, while the tokens take at most some 12 MiB.
    const std::int64_t pages = std::clamp<std::int64_t>(stage.workload.rows / 64, 64, 1 << 17);
    for (std::int64_t page = 0; page < pages; ++page) {
      make_request(page);
      tokens_.push_back(stage.engine.find_token(query, way, request_.values()));
    }
  }
}

Clock::duration Lane::call(std::optional<Clock::time_point> due) {
  make_next_request();
  Checksum answer;
  if (due) {
    wait_until(*due);
  }
  const Clock::time_point start = due ? *due : Clock::now();
  if (request_.read_first) {
    read_row(request_.values().front(), answer);
  }
  calls_[request_.query](request_, answer);
  const Clock::duration latency = Clock::now() - start;
  record(answer);
  return latency;
}

void Lane::commit_and_read_back() {
  make_next_request();
  Checksum answer;
  calls_[request_.query](request_, answer);
  const std::size_t width = operation_.queries[request_.query].row_width(stage_.workload.schema);
  for_each_row(request_.values(), width, [&](Arguments row) { read_row(row.front(), answer); });
  record(answer);
}

void Lane::touch_row(workload::Random& random) {
  request_.clear();
  stage_.workload.add_row(stage_.population.pick(Keys::Uniform, random), request_);
  Checksum unused;
  read_row(request_.values().front(), unused);
}

void Lane::record_answers(const std::string& file) {
  answers_.exceptions(std::ios::failbit | std::ios::badbit);
  answers_.open(file, std::ios::binary);
}

void Lane::stop_recording() {
  if (recording()) {
    answers_.close();
  }
}

Clock::duration Lane::pace() const {
  return std::chrono::duration_cast<Clock::duration>(
      Seconds(static_cast<double>(operation_.rows_per_call) / stage_.settings.rate));
}

void Lane::make_request(std::uint64_t number) {
  Draw draw{{seed_, number}, stage_.population, operation_.keys};
  request_.clear();
  operation_.make_request(draw, request_);
}

void Lane::make_next_request() {
  if (tokens_.empty()) {
    make_request(next_number_++);
    return;
  }
  const std::uint64_t page = workload::scramble(next_number_++) % tokens_.size();
  make_request(page);
  // A client's token has just arrived, so it is copied here rather than fetched under the clock.
  token_ = tokens_[page];
  request_.token = token_;
}

void Lane::read_row(ValueView key, Checksum& answer) {
  key_request_.clear();
  key_request_.add(key);
  get_(key_request_, answer);
}

void Lane::record(const Checksum& answer) {
  if (recording()) {
    const auto bits = static_cast<std::uint32_t>(answer.value() >> 32);
    answers_.write(reinterpret_cast<const char*>(&bits), sizeof bits);
    ++answers_recorded_;
  }
}

}  // namespace ostraca::bench
