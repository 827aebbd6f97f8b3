#include "load/parameter.h"

#include <atomic>
#include <memory>
#include <vector>

#include "load/statement_file.h"
#include "load/words.h"

namespace ostraca::bench::load {
namespace {

using workload::Random;
using Words = std::vector<std::string_view>;

constexpr std::int64_t kMostSampledRows = 1'000'000;
constexpr std::int64_t kLongestText = 1 << 20;

/// Positions in [0, count). With skew the popular ones lie all over the range.
class Positions {
 public:
  Positions(std::int64_t count, double skew) : count_(count) {
    if (skew > 0) {
      ranks_.emplace(count, skew);
    }
  }

  std::int64_t draw(Random& random) const {
    // The largest prime of 63 bits, so no two ranks get the same position.
    constexpr Int128 kStride = INT64_MAX - 24;
    return ranks_ ? static_cast<std::int64_t>(ranks_->draw(random) * kStride % count_)
                  : random.below(count_);
  }

 private:
  std::int64_t count_;
  std::optional<workload::Zipf> ranks_;
};

/// The words after the generator's name, which must be as many as in `form`.
Words operands(std::string_view text, std::string_view form) {
  Words words;
  while (!text.empty()) {
    words.push_back(take_word(text));
  }
  if (std::ssize(words) != std::ranges::count(form, ' ')) {
    refuse("write this generator as '@param {}'", form);
  }
  return words;
}

std::int64_t values_between(Int128 low, Int128 high) {
  if (low > high) {
    refuse("LOW is above HIGH");
  }
  if (high >= low + INT64_MAX) {
    refuse("the range must hold fewer than 2^63 values");
  }
  return static_cast<std::int64_t>(high - low + 1);
}

Generator integers(const Words& range, double skew) {
  const std::int64_t low = whole_number(range[0], "LOW");
  const Positions positions(values_between(low, whole_number(range[1], "HIGH")), skew);
  return {
      .add = [=](Random& random, Request& request) { request.add(low + positions.draw(random)); }};
}

Generator decimals(const Words& range) {
  const Decimal low = Decimal::parse(range[0]);
  const Decimal high = Decimal::parse(range[1]);
  if (low.scale != high.scale) {
    refuse("LOW and HIGH need as many digits after the point, as in 0.50 and 100.00");
  }
  return {.add = [low, count = values_between(low.units, high.units)](Random& random,
                                                                      Request& request) {
    request.add(Decimal{low.units + random.below(count), low.scale});
  }};
}

Generator sequence(std::string_view first) {
  const auto next = std::make_shared<std::atomic<std::int64_t>>(whole_number(first, "FIRST"));
  return {.add = [next](Random& /*random*/, Request& request) { request.add((*next)++); },
          .example = [next](Random& /*random*/, Request& request) { request.add(next->load()); }};
}

Generator letters(std::string_view length) {
  return {.add = [bytes = whole_number(length, "LENGTH", 1, kLongestText)](Random& random,
                                                                           Request& request) {
    std::string text(bytes, ' ');
    std::ranges::generate(text, [&] { return static_cast<char>('a' + random.below(26)); });
    request.add_copy(text);
  }};
}

Generator current_time(const Words& /*none*/) {
  return {.add = [](Random& /*random*/, Request& request) {
    request.add(std::chrono::system_clock::now());
  }};
}

/// `values` holds rows of `width` values, one after the other.
Generator one_row_of(std::vector<Value> values, std::size_t width, double skew) {
  const Positions rows(static_cast<std::int64_t>(values.size() / width), skew);
  return {width, [rows, width, values = std::move(values)](Random& random, Request& request) {
            for (const Value& value : std::span(values).subspan(rows.draw(random) * width, width)) {
              request.add(value.view());
            }
          }};
}

/// Keeps an even sample of a result that is too long to hold.
Generator sample(std::string_view query, const Database& database, double skew) {
  if (!starts_with_keyword(query, "SELECT")) {
    refuse("write this generator as '@param sample SELECT ...', on one line");
  }
  Result result = database.query(query);
  const std::size_t width = result.columns().size();
  std::vector<Value> values;
  Random random(0, 0);
  std::int64_t seen = 0;
  for (const Row& row : result) {
    if (++seen <= kMostSampledRows) {
      values.insert(values.end(), row.begin(), row.end());
    } else if (const std::int64_t place = random.below(seen); place < kMostSampledRows) {
      std::ranges::copy(row, &values[place * width]);
    }
  }
  if (values.empty()) {
    refuse("the query of the sample returns no rows");
  }
  return one_row_of(std::move(values), width, skew);
}

/// The engine reads the literals, so they have the types that they would have in the statement.
Generator choice(std::string_view literals, const Database& database) {
  if (literals.empty()) {
    refuse("write this generator as '@param choice VALUE, VALUE, ...'");
  }
  const std::optional<Row> row = database.query(fmt::format("SELECT {}", literals)).first();
  if (!row) {
    refuse("there is nothing to choose from");
  }
  return one_row_of({row->begin(), row->end()}, 1, 0);
}

}  // namespace

Generator make_generator(std::string_view description, const Database& database, double skew) {
  const std::string_view name = take_word(description);
  if (name == "int") {
    return integers(operands(description, "int LOW HIGH"), skew);
  }
  if (name == "decimal") {
    return decimals(operands(description, "decimal LOW HIGH"));
  }
  if (name == "sequence") {
    return sequence(operands(description, "sequence FIRST").front());
  }
  if (name == "text") {
    return letters(operands(description, "text LENGTH").front());
  }
  if (name == "now") {
    return current_time(operands(description, "now"));
  }
  if (name == "choice") {
    return choice(description, database);
  }
  if (name == "sample") {
    return sample(description, database, skew);
  }
  refuse(
      "no generator is called '{}'; there are int, decimal, sequence, text, now, choice and sample",
      name);
}

}  // namespace ostraca::bench::load
