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

// The count below a key grows with the key, and every live key is in some layer. So each round
// takes a pivot from the largest window, counts the entries below it in all of them, and cuts every
// window on the same side. Hashed shards look alike, so interpolating lands within a few rounds.
Boundary find_boundary(std::span<const Slice> slices, std::uint64_t total, std::uint64_t fewest,
                       std::uint64_t most, bool tight) {
  Windows windows;
  open_windows(slices, windows);
  std::int64_t weight_before = 0;
  for (const Window& window : windows) {
    weight_before += window.low.weight;
  }
  const double target = (static_cast<double>(fewest) + static_cast<double>(most)) / 2;
  Boundary best;
  Boundary pivot;
  bool found = false;
  std::uint64_t above = total;
  double last_miss = INFINITY;
  bool bisect = false;
  while (true) {
    Window& widest = *std::ranges::max_element(windows, {}, &Window::size);
    if (widest.size() == 0) {
      return best;
    }
    const auto below = static_cast<double>(best.entries_below);
    const double share =
        bisect ? 0.5 : std::max(target - below, 0.0) / (static_cast<double>(above) - below + 1);
    const auto step =
        static_cast<std::uint64_t>(std::min(share, 1.0) * static_cast<double>(widest.size()));
    const std::uint64_t position = widest.low.position + std::min(step, widest.size() - 1);
    widest.read_suffix(position, pivot.suffix);
    if (found && pivot.suffix == best.suffix) {  // The same key, in another layer.
      widest.pass(position);
      continue;
    }

    pivot.entries_below = locate_pivots(windows, pivot.suffix) - weight_before;
    if (!tight && pivot.entries_below >= fewest && pivot.entries_below <= most) {
      return pivot;
    }
    const double miss = std::abs(static_cast<double>(pivot.entries_below) - target);
    bisect = !bisect && miss >= last_miss / 2;
    last_miss = miss;

    if (pivot.entries_below > most) {
      above = pivot.entries_below;
      for (Window& window : windows) {
        window.high = window.pivot;
      }
      continue;
    }
    for (Window& window : windows) {
      window.low = window.pivot;
    }
    widest.pass(position);
    found = true;
    std::swap(best, pivot);
  }
}

}  // namespace ostraca::storage
