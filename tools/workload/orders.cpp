#include "workload/orders.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <string>

#include "ostraca/gene.h"

namespace ostraca::workload {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr std::array<std::string_view, 64> kWords = {
    "leave",   "at",     "the",     "front",  "back",     "door",    "gate",   "porch",
    "ring",    "twice",  "call",    "before", "after",    "noon",    "five",   "please",
    "gift",    "wrap",   "no",      "bag",    "fragile",  "keep",    "dry",    "upright",
    "second",  "third",  "floor",   "flat",   "office",   "desk",    "ask",    "for",
    "porter",  "blue",   "green",   "large",  "small",    "size",    "spare",  "parts",
    "invoice", "inside", "urgent",  "friday", "monday",   "weekend", "only",   "thanks",
    "beware",  "of",     "dog",     "side",   "entrance", "locker",  "pickup", "point",
    "repeat",  "order",  "replace", "if",     "missing",  "paper",   "box",    "birthday"};

/// Spreads the busy merchants over the whole range. The factor is coprime with `kMerchants`.
std::int64_t merchant_of_rank(std::int64_t rank) {
  return rank * 7919 % kMerchants + 1;
}

/// From 1.00 to 1,000.00, small amounts more often.
std::int64_t draw_cents(Random& random) {
  return 100 + random.below(1 + random.below(99'901));
}

/// The first ID of that millisecond, so its sequence is 0.
std::int64_t gene_id(microseconds since_epoch, std::int64_t user_id) {
  const std::int64_t gene = gene_of(user_id);
  return std::chrono::floor<milliseconds>(since_epoch).count() << 23 | gene << 13;
}

}  // namespace

Note::Note(Random& random) {
  constexpr std::ptrdiff_t kLeastWordBytes = 30;
  char* end = bytes_.data();
  while (end - bytes_.data() < kLeastWordBytes) {
    const std::string_view word = kWords[random.below(kWords.size())];
    end = std::copy(word.begin(), word.end(), end);
    *end++ = ' ';
  }
  *end++ = '#';
  end = std::to_chars(end, bytes_.data() + bytes_.size(), random.below(1'000'000)).ptr;
  size_ = static_cast<std::uint8_t>(end - bytes_.data());
}

OrderGenerator::OrderGenerator(std::int64_t rows, std::uint64_t seed) : rows_(rows), seed_(seed) {
  if (rows < 1 || rows > kMostRows) {
    throw std::invalid_argument("the number of orders must be from 1 to " +
                                std::to_string(kMostRows));
  }
}

Order OrderGenerator::order(std::int64_t number) const {
  Random random(seed_, number);
  const microseconds start = start_of(number);
  const microseconds gap = start_of(number + 1) - start;
  const microseconds since_epoch = start + microseconds(random.below(gap.count()));
  const std::int64_t user_id = 1 + random.below(users());
  return {.id = gene_id(since_epoch, user_id),
          .user_id = user_id,
          .merchant_id = merchant_of_rank(merchants_.draw(random)),
          .status = kStatuses[statuses_.draw(random)],
          .region = kRegions[regions_.draw(random)],
          .cents = draw_cents(random),
          .created_at = kGeneEpoch + since_epoch,
          .note = Note(random)};
}

milliseconds OrderGenerator::start_of(std::int64_t number) const {
  constexpr milliseconds kSpan = kOrdersSpan;
  if (number <= rows_) {
    return milliseconds(static_cast<std::int64_t>(Int128{kSpan.count()} * number / rows_));
  }
  // At the pace of a small table, later orders would soon use up the 34 years of gene IDs.
  const milliseconds gap = std::min(kSpan / rows_, milliseconds(1000));
  return kSpan + gap * (number - rows_);
}

}  // namespace ostraca::workload
