#include "storage/slice.h"

#include <cmath>
#include <vector>

#include "types/key.h"

namespace ostraca::storage {
namespace {

/// Where a key falls in one layer, and what that layer adds to the count of entries below it.
struct Place {
  std::uint64_t position = 0;
  std::int64_t weight = 0;
};

/// The keys of one layer of one slice that may still be the boundary.
struct Window {
  const Slice* slice;
  const BufferTree* buffer;  ///< Null for the tree.
  Place low;
  Place high;
  Place pivot;

  std::uint64_t size() const { return high.position - low.position; }

  Place locate(std::string_view key) const {
    if (buffer != nullptr) {
      ++slice->partition.work->entries_read;
      const BufferTree::Rank rank = buffer->rank(key);
      return {rank.position, rank.weight};
    }
    const Tree& tree = slice->partition.tree;
    slice->partition.work->entries_read += tree.height() + 1;
    const std::uint64_t rank = key.empty()         ? 0
                               : key == kAfterKeys ? tree.entries()
                                                   : tree.rank(key);
    return {rank, static_cast<std::int64_t>(rank)};
  }

  // The smallest key above another is that key with a zero byte after it.
  void pass(std::string_view suffix) { low = locate(slice->key_at(suffix).append(1, '\0')); }

  std::string suffix_at(std::uint64_t position) const {
    ++slice->partition.work->entries_read;
    if (buffer != nullptr) {
      return std::string(
          buffer->at(static_cast<std::uint32_t>(position))->key().substr(slice->prefix));
    }
    const Run run = slice->partition.tree.run_at(position);
    return std::string(run.page->entry(position - run.first).key.substr(slice->prefix));
  }
};

std::vector<Window> open_windows(std::span<const Slice> slices) {
  std::vector<Window> windows;
  for (const Slice& slice : slices) {
    const auto& buffers = slice.partition.buffers;
    for (const BufferTree* buffer :
         {&buffers[0], &buffers[1], static_cast<const BufferTree*>(nullptr)}) {
      if (buffer == nullptr || !buffer->empty()) {
        Window& window = windows.emplace_back(Window{&slice, buffer});
        window.low = window.locate(slice.low);
        window.high = window.locate(slice.high);
      }
    }
  }
  return windows;
}

}  // namespace

std::uint64_t Slice::count() const {
  const std::uint64_t through = high == kAfterKeys ? partition.count() : partition.rank(high);
  return through - (low.empty() ? 0 : partition.rank(low));
}

std::uint64_t count_all(std::span<const Slice> slices) {
  std::uint64_t total = 0;
  for (const Slice& slice : slices) {
    total += slice.count();
  }
  return total;
}

// The count below a key grows with the key, and every live key is in some layer. So each round
// takes a pivot from the largest window, counts the entries below it in all of them, and cuts every
// window on the same side. Hashed shards look alike, so interpolating lands within a few rounds.
Boundary find_boundary(std::span<const Slice> slices, std::uint64_t total, std::uint64_t fewest,
                       std::uint64_t most, bool tight) {
  std::vector<Window> windows = open_windows(slices);
  std::int64_t weight_before = 0;
  for (const Window& window : windows) {
    weight_before += window.low.weight;
  }
  const double target = (static_cast<double>(fewest) + static_cast<double>(most)) / 2;
  Boundary best;
  bool found = false;
  std::uint64_t above = total;
  double last_miss = INFINITY;
  bool bisect = false;
  std::string key;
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
    Boundary pivot{widest.suffix_at(widest.low.position + std::min(step, widest.size() - 1))};

    if (found && pivot.suffix == best.suffix) {  // The same key, in another layer.
      widest.pass(pivot.suffix);
      continue;
    }

    std::int64_t weight = -weight_before;
    for (Window& window : windows) {
      key.assign(window.slice->low.substr(0, window.slice->prefix)).append(pivot.suffix);
      window.pivot = window.size() > 0 ? window.locate(std::clamp<std::string_view>(
                                             key, window.slice->low, window.slice->high))
                                       : window.low;
      weight += window.pivot.weight;
    }
    pivot.entries_below = weight;
    if (!tight && pivot.entries_below >= fewest && pivot.entries_below <= most) {
      return pivot;
    }
    const double miss = std::abs(static_cast<double>(weight) - target);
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
    widest.pass(pivot.suffix);
    found = true;
    best = std::move(pivot);
  }
}

}  // namespace ostraca::storage
