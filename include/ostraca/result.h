#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ostraca/report.h"
#include "ostraca/row.h"

namespace ostraca {

/// The rows of one statement, streamed once from one snapshot. A statement that writes has finished
/// by the time its result exists. One thread at a time.
///
/// An open result blocks nobody, but it keeps the space of its snapshot from being reused. It may
/// outlive its statement. After an error, every further call throws the same error.
class Result {
 public:
  class Iterator {
   public:
    using value_type = Row;
    using difference_type = std::ptrdiff_t;

    const Row& operator*() const { return *row_; }
    const Row* operator->() const { return row_; }
    Iterator& operator++() {
      row_ = result_->next();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return row_ == nullptr; }

   private:
    friend class Result;
    explicit Iterator(Result& result) : result_(&result), row_(result.next()) {}

    Result* result_;
    const Row* row_;
  };

  /// Empty for a statement that returns no rows.
  std::span<const Column> columns() const;

  /// The next row, valid until the following call, or null at the end.
  const Row* next();
  Iterator begin() { return Iterator(*this); }
  std::default_sentinel_t end() const { return {}; }

  /// Copies of all remaining rows.
  std::vector<Row> all();
  /// A copy of the next row, if there is one.
  std::optional<Row> first();
  /// The first column of the next row. Throws if there is no row.
  template <class T>
  T scalar() {
    static_assert(!std::same_as<T, std::string_view> && !std::same_as<T, BlobView>,
                  "a view would outlive the result");
    return next_or_fail().get<T>(0);
  }

  /// Tokens for `AFTER` and `BEFORE`, when the query has ORDER BY and LIMIT; nothing at either end.
  /// They may be asked for at any time: unread rows of the page are then kept for `next`, and the
  /// current row stays valid, but not the views taken from it.
  std::optional<std::string> next_token();
  std::optional<std::string> prev_token();

  /// Runs the statement to its end, discarding rows.
  Outcome finish();
  Stats stats() const;
  /// The numbers of the shards that `Stats::shards` counts, in ascending order.
  std::vector<int> shards() const;

 private:
  friend class api::Execution;
  struct Release {
    void operator()(api::Execution* execution) const noexcept;
  };

  explicit Result(api::Execution* execution) : execution_(execution) {}
  api::Execution& execution() const;
  const Row& next_or_fail();

  std::unique_ptr<api::Execution, Release> execution_;
};

}  // namespace ostraca
