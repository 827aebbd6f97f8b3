#include "storage/slice.h"

#include <boost/container/small_vector.hpp>
#include <cmath>

namespace ostraca::storage {
namespace {

/// Where a key falls in one layer, and what that layer adds to the count of entries below it.
struct Place {
  std::uint64_t position = 0;
  std::int64_t weight = 0;

  static Place in_tree(std::uint64_t rank) { return {rank, static_cast<std::int64_t>(rank)}; }
};

/// Finds places, those in trees a batch at a time. It borrows each key and place until `finish`.
class Locator {
 public:
  /// `buffer` is null for the partition's tree.
  void locate(const Partition& partition, const BufferTree* buffer, std::string_view key,
              Place& place) {
    const Tree& tree = partition.tree;
    if (key.empty()) {
      place = {};
    } else if (key == kAfterKeys) {
      place =
          buffer != nullptr ? Place{buffer->size, buffer->weight} : Place::in_tree(tree.entries());
    } else if (buffer != nullptr) {
      ++partition.work->entries_read;
      const BufferTree::Rank rank = buffer->rank(key);
      place = {rank.position, rank.weight};
    } else {
      partition.work->entries_read += tree.height() + 1;
      places_[seeks_.size()] = &place;
      seeks_.add(tree, key);
      if (seeks_.full()) {
        finish();
      }
    }
  }

  void finish() {
    Tree::seek_all(seeks_);
    for (std::size_t i = 0; i < seeks_.size(); ++i) {
      *places_[i] = Place::in_tree(seeks_[i].spot.rank());
    }
    seeks_.clear();
  }

 private:
  Seeks seeks_;
  std::array<Place*, kMostSeeks> places_;
};

/// The keys of one layer of one slice that may still be the boundary.
struct Window {
  const Slice* slice;
  const BufferTree* buffer;  ///< Null for the tree.
  Place low;
  Place high;
  Place pivot;

  std::uint64_t size() const { return high.position - low.position; }
  bool is_split() const { return pivot.position > low.position && pivot.position < high.position; }

  void read_suffix(std::uint64_t position, std::string& suffix) const {
    ++slice->partition.work->entries_read;
    if (buffer != nullptr) {
      suffix = buffer->at(static_cast<std::uint32_t>(position))->key().substr(slice->prefix);
    } else {
      const Spot spot = slice->partition.tree.at(position);
      suffix = spot.run->entry(spot.position).key.substr(slice->prefix);
    }
  }

  /// Gives up the keys through the one at `position`.
  void pass(std::uint64_t position) {
    low = Place::in_tree(position + 1);
    if (buffer != nullptr) {
      // The smallest key above another is that key with a zero byte after it.
      std::string key(buffer->at(static_cast<std::uint32_t>(position))->key());
      low.weight = buffer->rank(key.append(1, '\0')).weight;
    }
  }
};

using Windows = boost::container::small_vector<Window, 24>;

void open_windows(std::span<const Slice> slices, Windows& windows) {
  for (const Slice& slice : slices) {
    for (const BufferTree& buffer : slice.partition.buffers) {
      if (!buffer.empty()) {
        windows.push_back({&slice, &buffer});
      }
    }
    windows.push_back({&slice, nullptr});
  }
  Locator locator;
  for (Window& window : windows) {
    locator.locate(window.slice->partition, window.buffer, window.slice->low, window.low);
    locator.locate(window.slice->partition, window.buffer, window.slice->high, window.high);
  }
  locator.finish();
}

/// Sets each window's pivot, and returns the sum of their weights.
std::int64_t locate_pivots(Windows& windows, std::string_view suffix) {
  std::forward_list<std::string> keys;
  Locator locator;
  for (Window& window : windows) {
    const Slice& slice = *window.slice;
    if (window.size() == 0) {
      window.pivot = window.low;
      continue;
    }
    locator.locate(slice.partition, window.buffer, slice.key_at(suffix, keys), window.pivot);
  }
  locator.finish();
  std::int64_t weight = 0;
  for (const Window& window : windows) {
    weight += window.pivot.weight;
  }
  return weight;
}

/// The count below a key grows with the key, and every live key is in some layer. So each round
/// takes a pivot from one window, counts the entries below it in all of them, and cuts every window
/// on the same side.
class BoundarySearch {
 public:
  BoundarySearch(std::span<const Slice> slices, std::uint64_t total, std::uint64_t fewest,
                 std::uint64_t most)
      : fewest_(fewest),
        most_(most),
        target_(static_cast<double>(fewest + most) / 2),
        above_(total) {
    open_windows(slices, windows_);
    for (const Window& window : windows_) {
      weight_before_ += window.low.weight;
    }
  }

  Boundary run(bool tight) {
    for (Guess guess = interpolate(); guess.window->size() > 0;) {
      Window& window = *guess.window;
      const auto position = static_cast<std::uint64_t>(
          std::clamp(guess.position, static_cast<double>(window.low.position),
                     static_cast<double>(window.high.position - 1)));
      window.read_suffix(position, pivot_.suffix);
      if (found_ && pivot_.suffix == best_.suffix) {  // The same key, in another layer.
        window.pass(position);
        guess = interpolate();
        continue;
      }
      pivot_.entries_below = locate_pivots(windows_, pivot_.suffix) - weight_before_;
      if (!tight && pivot_.entries_below >= fewest_ && pivot_.entries_below <= most_) {
        return std::move(pivot_);
      }
      const double miss = target_ - static_cast<double>(pivot_.entries_below);
      // Where shards hold ranges, the pivot splits no other window, and its own can be counted off.
      const bool counts_off =
          !guess.counted && std::ranges::none_of(windows_, [&](const Window& other) {
            return &other != &window && other.is_split();
          });
      cut(window, position);
      guess = counts_off && window.size() > 0
                  ? Guess{&window, static_cast<double>(position) + miss, true}
                  : interpolate(std::abs(miss));
    }
    return std::move(best_);
  }

 private:
  struct Guess {
    Window* window;
    double position;
    bool counted = false;
  };

  // Hashed shards look alike, so this lands within a few rounds. If it stalls, it bisects.
  Guess interpolate(double miss = 0) {
    bisects_ = !bisects_ && miss >= last_miss_ / 2;
    last_miss_ = miss > 0 ? miss : last_miss_;
    Window& widest = *std::ranges::max_element(windows_, {}, &Window::size);
    const auto below = static_cast<double>(best_.entries_below);
    const double share =
        bisects_ ? 0.5 : (target_ - below) / (static_cast<double>(above_) - below + 1);
    return {&widest,
            static_cast<double>(widest.low.position) + share * static_cast<double>(widest.size())};
  }

  void cut(Window& source, std::uint64_t position) {
    const bool too_far = pivot_.entries_below > most_;
    for (Window& window : windows_) {
      (too_far ? window.high : window.low) = window.pivot;
    }
    if (too_far) {
      above_ = pivot_.entries_below;
    } else {
      source.pass(position);
      found_ = true;
      std::swap(best_, pivot_);
    }
  }

  const std::uint64_t fewest_;
  const std::uint64_t most_;
  const double target_;
  Windows windows_;
  std::int64_t weight_before_ = 0;
  std::uint64_t above_;
  Boundary best_;
  bool found_ = false;
  Boundary pivot_;
  double last_miss_ = INFINITY;
  bool bisects_ = false;
};

}  // namespace

std::uint64_t Slice::count() const {
  return count_all({this, 1});
}

std::uint64_t count_all(std::span<const Slice> slices) {
  std::int64_t total = 0;
  if (std::ranges::all_of(slices, &Slice::is_whole)) {
    for (const Slice& slice : slices) {
      total += static_cast<std::int64_t>(slice.partition.count());
    }
    return total;
  }
  Windows windows;
  open_windows(slices, windows);
  for (const Window& window : windows) {
    total += window.high.weight - window.low.weight;
  }
  return total;
}

Boundary find_boundary(std::span<const Slice> slices, std::uint64_t total, std::uint64_t fewest,
                       std::uint64_t most, bool tight) {
  return BoundarySearch(slices, total, fewest, most).run(tight);
}

}  // namespace ostraca::storage
