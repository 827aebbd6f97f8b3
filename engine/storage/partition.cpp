#include "storage/partition.h"

namespace ostraca::storage {
namespace {

const Change* find_buffered(const Partition& partition, std::string_view key) {
  for (const BufferTree& buffer : partition.buffers) {
    if (const Change* change = buffer.empty() ? nullptr : buffer.find(key)) {
      return change;
    }
  }
  return nullptr;
}

bool read_change(const Change& change, Found& found) {
  found.value = change.value();
  return !change.erases();
}

bool read_spot(Spot& spot, std::string_view key, Found& found) {
  if (!spot.run || spot.position == spot.run->count()) {
    return false;
  }
  const EntryView entry = spot.run->entry(spot.position);
  found.value = entry.value;
  entry.prefetch_value();
  found.pin = std::move(spot.run);
  return compare_bytes(entry.key, key) == 0;
}

}  // namespace

bool Partition::get(std::string_view key, Found& found) const {
  ++work->entries_read;
  if (const Change* change = find_buffered(*this, key)) {
    return read_change(*change, found);
  }
  Spot spot = tree.seek(key);
  return read_spot(spot, key, found);
}

std::uint64_t Partition::count() const {
  ++work->entries_read;
  return tree.entries() + buffers[0].weight + buffers[1].weight;
}

void Structure::get_all(std::span<Lookup> lookups) const {
  work_->entries_read += lookups.size();
  while (!lookups.empty()) {
    const std::span<Lookup> batch = lookups.first(std::min(lookups.size(), kMostSeeks));
    lookups = lookups.subspan(batch.size());
    std::array<BufferSearch, kMostSeeks> searches;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      searches[i].change = nullptr;
    }
    for (const BufferTree* trees : {active_, frozen_}) {
      if (trees == nullptr) {
        continue;
      }
      for (std::size_t i = 0; i < batch.size(); ++i) {
        searches[i].key = batch[i].key;
        searches[i].node =
            searches[i].change == nullptr ? trees[raw(batch[i].shard)].node : nullptr;
      }
      find_all(std::span(searches).first(batch.size()));
    }
    Seeks seeks;
    std::array<Lookup*, kMostSeeks> unbuffered;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Partition partition = on(batch[i].shard);
      if (searches[i].change != nullptr) {
        batch[i].exists = read_change(*searches[i].change, batch[i].found);
      } else {
        unbuffered[seeks.size()] = &batch[i];
        seeks.add(partition.tree, batch[i].key);
      }
    }
    Tree::seek_all(seeks);
    for (std::size_t i = 0; i < seeks.size(); ++i) {
      unbuffered[i]->exists = read_spot(seeks[i].spot, seeks[i].key, unbuffered[i]->found);
    }
  }
}

}  // namespace ostraca::storage
