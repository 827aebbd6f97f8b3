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

bool read_run(const Page& run, std::size_t position, std::string_view key, Found& found) {
  if (position == run.count()) {
    return false;
  }
  const EntryView entry = run.entry(position);
  found.value = entry.value;
  return compare_bytes(entry.key, key) == 0;
}

bool read_tree(const Tree& tree, std::string_view key, Found& found) {
  if (tree.entries() == 0) {
    return false;
  }
  found.pin = tree.run_for(key).page;
  return read_run(*found.pin, found.pin->lower_bound(key), key, found);
}

}  // namespace

bool Partition::get(std::string_view key, Found& found) const {
  ++work->entries_read;
  const Change* change = find_buffered(*this, key);
  return change != nullptr ? read_change(*change, found) : read_tree(tree, key, found);
}

std::uint64_t Partition::count() const {
  ++work->entries_read;
  return tree.entries() + buffers[0].weight + buffers[1].weight;
}

std::uint64_t Partition::rank(std::string_view key) const {
  work->entries_read += tree.height() + 1;
  return tree.rank(key) + buffers[0].rank(key).weight + buffers[1].rank(key).weight;
}

void Structure::get_all(std::span<Lookup> lookups) const {
  constexpr std::size_t kGroup = 32;
  struct Probe {
    Lookup* lookup;
    std::optional<PageId> id;
    const Page* run;
    std::size_t position;
  };
  const PageCache& cache = pages_->cache();
  work_->entries_read += lookups.size();
  for (std::size_t first = 0; first < lookups.size(); first += kGroup) {
    std::array<Probe, kGroup> storage;
    std::span<Probe> probes;
    {
      // Each loop starts the loads that the next one waits for.
      const PageCache::Visit visit(cache);
      for (Lookup& lookup : lookups.subspan(first, std::min(kGroup, lookups.size() - first))) {
        const Partition partition = on(lookup.shard);
        lookup.exists = false;
        if (const Change* change = find_buffered(partition, lookup.key)) {
          lookup.exists = read_change(*change, lookup.found);
        } else if (partition.tree.entries() > 0) {
          probes = {storage.data(), probes.size() + 1};
          probes.back() = {&lookup, partition.tree.peek_run_for(lookup.key, visit), nullptr, 0};
          cache.prefetch_bucket(probes.back().id.value_or(PageId()));
        }
      }
      for (const Probe& probe : probes) {
        cache.prefetch_page(probe.id.value_or(PageId()));
      }
      for (Probe& probe : probes) {
        probe.run = probe.id ? visit.find(*probe.id) : nullptr;
        if (probe.run != nullptr) {
          probe.position = probe.run->prefetch_entry_near(probe.lookup->key);
        }
      }
      for (const Probe& probe : probes) {
        if (probe.run != nullptr) {
          Lookup& lookup = *probe.lookup;
          // The first entry with the key's head is nearly always the one.
          lookup.exists =
              read_run(*probe.run, probe.position, lookup.key, lookup.found) ||
              read_run(*probe.run, probe.run->lower_bound(lookup.key), lookup.key, lookup.found);
          lookup.found.pin = PagePin::of(probe.run);
        }
      }
    }
    for (const Probe& probe : probes) {
      if (probe.run == nullptr) {
        probe.lookup->exists =
            read_tree(peek(probe.lookup->shard).tree, probe.lookup->key, probe.lookup->found);
      }
    }
  }
}

}  // namespace ostraca::storage
