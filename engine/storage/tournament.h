#pragma once

#include <cstdint>
#include <vector>

#include "types/bytes.h"

namespace ostraca::storage {

/// Picks the least, or the greatest, of many sources' current keys in logarithmic time.
class Tournament {
 public:
  /// Every source starts out exhausted.
  void reset(std::size_t sources, bool greatest) {
    greatest_ = greatest;
    players_.assign(sources, {});
    winners_.resize(2 * sources);
  }

  /// The key is borrowed until the source is set again.
  void set(std::size_t source, std::string_view key) {
    players_[source] = {greatest_ ? ~head_of(key) : head_of(key), key, true};
  }
  void exhaust(std::size_t source) { players_[source] = {}; }

  /// Call once every source is set.
  void play() {
    const std::size_t sources = players_.size();
    for (std::size_t node = 2 * sources; node-- > 1;) {
      winners_[node] = node >= sources ? static_cast<std::uint32_t>(node - sources)
                                       : better(winners_[2 * node], winners_[2 * node + 1]);
    }
  }

  /// Call after the winner is set again or exhausted.
  void replay() {
    std::uint32_t best = winners_[1];
    for (std::size_t node = best + players_.size(); node > 1; node /= 2) {
      best = better(best, winners_[node ^ 1]);
      winners_[node / 2] = best;
    }
  }

  bool finished() const { return players_.empty() || !players_[winner()].playing; }
  std::size_t winner() const { return winners_[1]; }

 private:
  struct Player {
    std::uint64_t head = UINT64_MAX;
    std::string_view key;
    bool playing = false;
  };

  std::uint32_t better(std::uint32_t one, std::uint32_t other) const {
    const Player& left = players_[one];
    const Player& right = players_[other];
    if (left.head != right.head) [[likely]] {
      return left.head < right.head ? one : other;
    }
    if (!left.playing || !right.playing) {
      return left.playing ? one : other;
    }
    return (compare_bytes(left.key, right.key) < 0) != greatest_ ? one : other;
  }

  bool greatest_ = false;
  std::vector<Player> players_;
  std::vector<std::uint32_t> winners_;
};

}  // namespace ostraca::storage
