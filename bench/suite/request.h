#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "ostraca/arguments.h"
#include "workload/random.h"

namespace ostraca::bench {

/// The input of one call. It is filled before the clock starts.
class Request {
 public:
  std::size_t query = 0;    ///< Which of the operation's queries.
  bool read_first = false;  ///< Reads the row before it writes it.
  std::string_view token;   ///< For `Page::Start::Cursor`; empty on the first page.

  Arguments values() const { return values_; }

  /// Takes values whose text outlives the request.
  template <class... Values>
  void add(const Values&... values) {
    (values_.emplace_back(values), ...);
  }

  void add_copy(std::string_view text) {
    auto* copy = static_cast<char*>(texts_.allocate(text.size(), 1));
    std::copy(text.begin(), text.end(), copy);
    add(std::string_view(copy, text.size()));
  }

  void clear() {
    query = 0;
    read_first = false;
    token = {};
    values_.clear();
    texts_.release();
  }

 private:
  std::vector<ValueView> values_;
  std::vector<std::byte> first_block_ = std::vector<std::byte>(16 << 10);
  std::pmr::monotonic_buffer_resource texts_{first_block_.data(), first_block_.size()};
};

/// Calls `visit(Arguments)` for each run of `width` values.
template <class Visit>
void for_each_row(Arguments values, std::size_t width, const Visit& visit) {
  for (std::size_t start = 0; start < values.size(); start += width) {
    visit(values.subspan(start, width));
  }
}

enum class Keys { Uniform, Zipf };

/// The rows of one open database, by number. All its threads share it.
class Population {
 public:
  explicit Population(std::int64_t loaded) : loaded_(loaded), size_(loaded), ranks_(loaded) {}

  std::int64_t loaded() const { return loaded_; }
  std::int64_t size() const { return size_; }

  std::int64_t add() { return size_++; }
  /// A number that grows with each call, for values that must not repeat.
  std::int64_t tick() { return ticks_++; }

  /// One of the loaded rows. The popular ones lie all over the table.
  std::int64_t pick(Keys keys, workload::Random& random) const {
    if (keys == Keys::Uniform) {
      return random.below(loaded_);
    }
    return static_cast<std::int64_t>(workload::scramble(ranks_.draw(random) + 1) % loaded_);
  }

  /// Any row, the newest most often.
  std::int64_t pick_recent(workload::Random& random) const {
    return size_ - 1 - ranks_.draw(random);
  }

 private:
  std::int64_t loaded_;
  std::atomic<std::int64_t> size_;
  std::atomic<std::int64_t> ticks_ = 0;
  workload::Zipf ranks_;
};

/// What an operation makes a request from. Every engine is given the same series of draws.
struct Draw {
  workload::Random random;
  Population& population;
  Keys keys;

  std::int64_t row() { return population.pick(keys, random); }

  std::vector<std::int64_t> distinct_rows(std::size_t count) {
    std::vector<std::int64_t> rows;
    while (rows.size() < count) {
      const std::int64_t candidate = row();
      if (std::find(rows.begin(), rows.end(), candidate) == rows.end()) {
        rows.push_back(candidate);
      }
    }
    return rows;
  }
};

}  // namespace ostraca::bench
