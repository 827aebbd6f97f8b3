#include "txn/workspace.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "types/hash.h"

namespace ostraca::txn {
namespace {

// The shared buffer stamps its nodes with commit numbers, which stay below this.
constexpr std::uint64_t kFirstPrivateStamp = std::uint64_t{1} << 63;

using Deltas = boost::container::small_vector<const Change*, 8>;

// Equal keys keep their order. Most keys repeat, so only the distinct ones are sorted.
void sort_by_key(Deltas& deltas) {
  struct Group {
    std::uint64_t head;
    std::string_view key;
    std::uint32_t number;
  };
  boost::unordered_flat_map<std::string_view, std::uint32_t, BytesHash> numbers;
  numbers.reserve(std::min<std::size_t>(deltas.size(), 128));
  std::vector<Group> groups;
  std::vector<std::uint32_t> places;  // For each group its size, then its next place.
  std::vector<std::pair<const Change*, std::uint32_t>> numbered;
  numbered.reserve(deltas.size());
  for (const Change* delta : deltas) {
    const auto [found, is_new] = numbers.try_emplace(delta->key(), groups.size());
    if (is_new) {
      groups.push_back({head_of(delta->key()), delta->key(), found->second});
      places.push_back(0);
    }
    ++places[found->second];
    numbered.emplace_back(delta, found->second);
  }
  std::ranges::sort(groups, [](const Group& left, const Group& right) {
    return left.head != right.head ? left.head < right.head : left.key < right.key;
  });
  std::uint32_t start = 0;
  for (const Group& group : groups) {
    start += std::exchange(places[group.number], start);
  }
  for (const auto& [delta, number] : numbered) {
    deltas[places[number]++] = delta;
  }
}

}  // namespace

Workspace::Workspace(storage::Store& store, storage::VersionPtr base,
                     std::shared_ptr<ReadSet> reads, GivenKeys& given_keys, Work& work)
    : store_(store),
      base_(std::move(base)),
      reads_(std::move(reads)),
      given_keys_(given_keys),
      work_(work),
      memory_(std::make_shared<storage::WriteBuffer>(store.budget())),
      last_stamp_(kFirstPrivateStamp) {}

Workspace::Pending* Workspace::find(StructureId id) {
  const auto found = std::ranges::find(structures_, id, &Pending::id);
  return found == structures_.end() ? nullptr : &*found;
}

Workspace::Pending& Workspace::pending(StructureId id) {
  Pending* found = find(id);
  return found != nullptr ? *found : structures_.emplace_back(id);
}

Source Workspace::source(StructureId id) {
  if (Pending* structure = find(id)) {
    catch_up(*structure);
  }
  return {fork_ ? *fork_ : *base_, id, store_.pages(), work_, resolving_ ? nullptr : reads_.get()};
}

void Workspace::write(PartitionId partition, ChangeKind kind, std::string_view key,
                      std::string_view value) {
  work_.shards[raw(partition.shard)] = true;
  pending(partition.structure)
      .writes.push_back({memory_->store(kind, key, value), mark_++, partition.shard, resolving_});
}

void Workspace::defer(StructureId target, const Resolver& resolver, std::string_view key,
                      std::string_view delta) {
  Pending& structure = pending(target);
  if (structure.resolver.get() != &resolver) {
    structure.resolver = resolver.share();
  }
  structure.deltas.push_back(
      {memory_->store(ChangeKind::Insert, key, delta), mark_++, {}, resolving_});
}

bool Workspace::empty() const {
  return std::ranges::all_of(structures_, [](const Pending& structure) {
    return structure.writes.empty() && structure.deltas.empty();
  });
}

bool Workspace::has_deltas() const {
  return std::ranges::any_of(structures_,
                             [](const Pending& structure) { return !structure.deltas.empty(); });
}

void Workspace::catch_up(Pending& structure) {
  if (structure.writes_in_trees == structure.writes.size()) {
    return;
  }
  // While an open query holds the fork, it must stay as it is.
  if (!fork_ || fork_.use_count() > 1) {
    fork_ = std::make_shared<Fork>(fork_ ? *fork_ : Fork{*base_, base_, memory_});
    memory_->begin_edit(++last_stamp_);
  }
  storage::BufferTree* trees = fork_->active.trees.edit(structure.id, store_.shard_count());
  for (; structure.writes_in_trees < structure.writes.size(); ++structure.writes_in_trees) {
    const Item& item = structure.writes[structure.writes_in_trees];
    memory_->apply(trees[raw(item.shard)], item.change);
  }
}

storage::VersionPtr Workspace::version_for(std::span<const StructureId> structures) {
  for (const StructureId id : structures) {
    if (Pending* structure = find(id)) {
      catch_up(*structure);
    }
  }
  return fork_ ? fork_ : base_;
}

storage::VersionPtr Workspace::complete_version() {
  for (Pending& structure : structures_) {
    catch_up(structure);
  }
  return fork_ ? fork_ : base_;
}

void Workspace::settle() {
  resolving_ = true;
  try {
    // A resolver may add structures, and deltas for other resolvers.
    for (bool again = true; std::exchange(again, false);) {
      for (std::size_t i = 0; i < structures_.size(); ++i) {
        again |= settle(i);
      }
    }
  } catch (...) {
    resolving_ = false;
    start_over();
    throw;
  }
  resolving_ = false;
}

bool Workspace::settle(std::size_t index) {
  Pending& structure = structures_[index];
  const auto unsettled =
      std::span(structure.deltas.data(), structure.deltas.size())
          .subspan(std::exchange(structure.deltas_settled, structure.deltas.size()));
  if (unsettled.empty()) {
    return false;
  }
  Deltas deltas(unsettled.size());
  std::ranges::transform(unsettled, deltas.begin(), &Item::change);
  if (deltas.size() > 1) {
    sort_by_key(deltas);
  }
  structure.resolver->resolve({deltas.data(), deltas.size()}, *this);
  return true;
}

void Workspace::rebase(storage::VersionPtr base) {
  if (base != base_) {
    base_ = std::move(base);
    start_over();
  }
}

// Drops all that was worked out from the lists.
void Workspace::start_over() {
  fork_ = nullptr;
  for (Pending& structure : structures_) {
    for (Items* items : {&structure.writes, &structure.deltas}) {
      items->erase(std::remove_if(items->begin(), items->end(), std::mem_fn(&Item::resolved)),
                   items->end());
    }
    structure.writes_in_trees = 0;
    structure.deltas_settled = 0;
  }
}

void Workspace::undo_to(Mark mark) {
  bool worked_on = false;
  for (Pending& structure : structures_) {
    for (Items* items : {&structure.writes, &structure.deltas}) {
      for (; !items->empty() && items->back().mark >= mark; items->pop_back()) {
        worked_on |= items->back().resolved;
      }
    }
    worked_on |= structure.writes_in_trees > structure.writes.size() ||
                 structure.deltas_settled > structure.deltas.size();
  }
  if (worked_on) {
    start_over();
  }
}

std::vector<storage::PlacedChange> Workspace::changes() const {
  std::vector<storage::PlacedChange> all;
  all.reserve(mark_);
  for (const Pending& structure : structures_) {
    for (const Item& item : structure.writes) {
      all.push_back({{structure.id, item.shard}, item.change});
    }
  }
  return all;
}

}  // namespace ostraca::txn
