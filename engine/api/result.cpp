#include "ostraca/result.h"

#include "api/execution.h"

namespace ostraca {

void Result::Release::operator()(api::Execution* execution) const noexcept {
  execution->release();
}

api::Execution& Result::execution() const {
  if (!execution_) {
    fail(ErrorCode::Misuse, "the result was moved away");
  }
  return *execution_;
}

std::span<const Column> Result::columns() const {
  const sql::Columns& columns = execution().run().columns();
  return columns ? std::span(*columns) : std::span<const Column>();
}

const Row* Result::next() {
  return execution().next();
}

const Row& Result::next_or_fail() {
  const Row* row = next();
  if (row == nullptr) {
    fail(ErrorCode::Misuse, "one value was asked for, but the result has no row");
  }
  return *row;
}

std::vector<Row> Result::all() {
  std::vector<Row> rows;
  while (const Row* row = next()) {
    rows.push_back(*row);
  }
  return rows;
}

std::optional<Row> Result::first() {
  const Row* row = next();
  return row != nullptr ? std::optional(*row) : std::nullopt;
}

std::optional<std::string> Result::next_token() {
  return execution().token(true);
}

std::optional<std::string> Result::prev_token() {
  return execution().token(false);
}

Outcome Result::finish() {
  while (next() != nullptr) {
  }
  return execution().run().outcome();
}

Stats Result::stats() const {
  return execution().run().stats();
}

std::vector<int> Result::shards() const {
  const auto touched = execution().run().work().shards;
  std::vector<int> numbers(touched.count());
  int shard = 0;
  for (int& number : numbers) {
    while (!touched[shard]) {
      ++shard;
    }
    number = shard++;
  }
  return numbers;
}

}  // namespace ostraca
