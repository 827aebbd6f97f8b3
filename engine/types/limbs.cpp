#include "types/limbs.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ostraca::limbs {
namespace {

constexpr int kWordBits = 16;
constexpr std::size_t kWordsPerLimb = 4;

std::int16_t word_at(ConstLimbs number, std::size_t index) {
  const std::uint64_t limb = number[index / kWordsPerLimb];
  return static_cast<std::int16_t>(limb >> (index % kWordsPerLimb * kWordBits));
}

std::int16_t word_at(std::string_view bytes, std::size_t index) {
  const auto low = static_cast<std::uint8_t>(bytes[2 * index]);
  const auto high = static_cast<std::uint8_t>(bytes[2 * index + 1]);
  return static_cast<std::int16_t>(low | (high << 8));
}

/// Whether the word at `index` only repeats the sign of the word below it.
template <class Words>
bool extends_sign(Words words, std::size_t index) {
  return word_at(words, index) == (word_at(words, index - 1) < 0 ? -1 : 0);
}

}  // namespace

void add(Limbs number, Int128 value, int shift) {
  const int bits = shift % 64;
  const bool negative = value < 0;
  const std::uint64_t sign = negative ? ~std::uint64_t{0} : 0;
  const UInt128 low = static_cast<UInt128>(value) << bits;
  const std::array<std::uint64_t, 3> parts = {
      static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(low >> 64),
      bits == 0 ? sign : static_cast<std::uint64_t>(value >> (128 - bits))};

  const Limbs affected = number.subspan(shift / 64);
  bool carry = false;
  for (std::size_t i = 0; i < affected.size(); ++i) {
    if (i >= parts.size() && carry == negative) {
      return;  // The sign and the carry cancel in every higher limb.
    }
    const UInt128 sum = UInt128{affected[i]} + (i < parts.size() ? parts[i] : sign) + carry;
    affected[i] = static_cast<std::uint64_t>(sum);
    carry = (sum >> 64) != 0;
  }
}

double to_double(ConstLimbs number, int exponent) {
  const bool negative = is_negative(number);
  std::array<std::uint64_t, kMaxLimbs> magnitude{};
  std::transform(number.begin(), number.end(), magnitude.begin(),
                 [&](std::uint64_t limb) { return negative ? ~limb : limb; });
  add(magnitude, negative ? 1 : 0, 0);

  std::size_t top = magnitude.size() - 1;
  while (top > 1 && magnitude[top] == 0) {
    --top;
  }
  // The lower limbs matter only to break a tie, and one bit is enough for that.
  UInt128 leading = (UInt128{magnitude[top]} << 64) | magnitude[top - 1];
  for (std::size_t i = 0; i + 1 < top; ++i) {
    leading |= magnitude[i] != 0 ? 1 : 0;
  }
  const int shift = static_cast<int>(top - 1) * 64;
  const double result = std::ldexp(static_cast<double>(leading), exponent + shift);
  return negative ? -result : result;
}

void encode(ConstLimbs number, std::string& out) {
  std::size_t begin = 0;
  std::size_t end = number.size() * kWordsPerLimb;
  while (begin < end && word_at(number, begin) == 0) {
    ++begin;
  }
  while (end > begin + 1 && extends_sign(number, end - 1)) {
    --end;
  }
  out.push_back(static_cast<char>(end - begin));
  if (begin == end) {
    return;
  }
  out.push_back(static_cast<char>(begin));
  for (std::size_t i = begin; i < end; ++i) {
    const std::int16_t word = word_at(number, i);
    out.push_back(static_cast<char>(word));
    out.push_back(static_cast<char>(word >> 8));
  }
}

bool add_encoded(Limbs number, std::string_view& input) {
  if (input.empty()) {
    return false;
  }
  const std::size_t count = static_cast<std::uint8_t>(input[0]);
  if (count == 0) {
    input.remove_prefix(1);
    return true;
  }
  if (input.size() < 2 + 2 * count) {
    return false;
  }
  const std::size_t skipped = static_cast<std::uint8_t>(input[1]);
  const std::string_view words = input.substr(2, 2 * count);
  const bool padded = word_at(words, 0) == 0 || (count > 1 && extends_sign(words, count - 1));
  if (padded || skipped + count > number.size() * kWordsPerLimb) {
    return false;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::int16_t word = word_at(words, i);
    const bool holds_sign = i + 1 == count;
    add(number, holds_sign ? word : static_cast<std::uint16_t>(word),
        static_cast<int>(skipped + i) * kWordBits);
  }
  input.remove_prefix(2 + words.size());
  return true;
}

}  // namespace ostraca::limbs
