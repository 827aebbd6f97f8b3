#include "storage/tree_builder.h"

namespace ostraca::storage {
namespace {

constexpr std::size_t kDirectoryBytes = 8192;

// Counting a long key as a short one keeps at least four children in a directory page, so that the
// tree narrows whatever its keys.
std::size_t directory_bytes(const Subtree& subtree) {
  constexpr std::size_t kChildBytes = 24;
  return std::min(subtree.fence.size() + kChildBytes, kDirectoryBytes / 4);
}

// How much of `waiting` the next page takes. Full pages are cut while more may come; the end is
// split evenly, so that it leaves no sliver.
std::size_t next_page_bytes(std::size_t waiting, std::size_t page_bytes, bool all) {
  if (waiting >= 2 * page_bytes) {
    return page_bytes;
  }
  if (!all) {
    return 0;
  }
  return waiting > page_bytes + page_bytes / 4 ? waiting / 2 : waiting;
}

}  // namespace

void TreeBuilder::add(std::string_view key, std::string_view value) {
  entries_.add(key, value);
  if (entries_.bytes().size() >= 2 * kRunBytes) {
    write_runs(false);
  }
}

void TreeBuilder::add_packed(std::string_view entries) {
  for (EntryReader entry(entries); entry.valid(); entry.next()) {
    entries_.add_packed(entry.packed(), 1);
  }
  write_runs(false);
}

void TreeBuilder::add_subtree(std::uint32_t level, Subtree subtree) {
  write_runs(true);
  for (std::uint32_t below = 0; below < level && below < levels_.size(); ++below) {
    write_directories(below, true);
  }
  push(level, std::move(subtree));
}

TreeRoot TreeBuilder::finish() {
  write_runs(true);
  for (std::uint32_t level = 0; level < levels_.size(); ++level) {
    const std::deque<Subtree>& waiting = levels_[level].waiting;
    if (level + 1 == levels_.size() && waiting.size() == 1 && waiting[0].patch.empty()) {
      return {waiting[0].child.page, waiting[0].entries, level};
    }
    write_directories(level, true);
  }
  return {};
}

void TreeBuilder::write_runs(bool all) {
  while (const std::size_t wanted = next_page_bytes(entries_.bytes().size(), kRunBytes, all)) {
    std::size_t bytes = 0;
    std::size_t count = 0;
    for (EntryReader entry(entries_.bytes()); entry.valid() && bytes < wanted; entry.next()) {
      if (count > 0 && entry.packed().size() > kRunBytes) {
        break;  // A large entry gets a run of its own.
      }
      bytes += entry.packed().size();
      ++count;
    }
    push(0, write_page(PageKind::Run, entries_.bytes().substr(0, bytes), count, count));
    entries_.remove_first(bytes, count);
  }
}

void TreeBuilder::push(std::uint32_t level, Subtree subtree) {
  levels_.resize(std::max<std::size_t>(levels_.size(), level + 1));
  levels_[level].bytes += directory_bytes(subtree);
  levels_[level].waiting.push_back(std::move(subtree));
  write_directories(level, false);
}

void TreeBuilder::write_directories(std::uint32_t level, bool all) {
  Level& from = levels_[level];
  while (const std::size_t wanted = next_page_bytes(from.bytes, kDirectoryBytes, all)) {
    std::size_t bytes = 0;
    std::size_t key_bytes = 0;
    std::size_t children = 0;
    for (; bytes < wanted && key_bytes < Page::kMaxOffset / 2; ++children) {
      bytes += directory_bytes(from.waiting[children]);
      key_bytes += from.waiting[children].fence.size();
    }
    from.bytes -= bytes;
    write_directory(level, children);
  }
}

void TreeBuilder::write_directory(std::uint32_t level, std::size_t children) {
  if (level == 0) {
    write_patches(children);
  }
  std::deque<Subtree>& waiting = levels_[level].waiting;
  PackedEntries directory;
  std::string value;
  std::uint64_t entries = 0;
  for (; children > 0; --children, waiting.pop_front()) {
    Subtree& subtree = waiting.front();
    subtree.child.entries_before = std::exchange(entries, entries + subtree.entries);
    subtree.child.encode(value);
    directory.add(subtree.fence, value);
  }
  push(level + 1, write_page(PageKind::Directory, directory.bytes(), directory.count(), entries));
}

// A page of patches belongs to one directory page, and dies with it.
void TreeBuilder::write_patches(std::size_t children) {
  std::deque<Subtree>& runs = levels_[0].waiting;
  PackedEntries page;
  std::size_t first = 0;
  for (std::size_t i = 0; i < children; ++i) {
    page.add_packed(runs[i].patch.bytes(), runs[i].patch.count());
    if (page.bytes().size() >= kRunBytes || (i + 1 == children && !page.empty())) {
      const PageRef stored = write_page(PageKind::Run, page.bytes(), page.count(), 0).child.page;
      for (; first <= i; ++first) {
        runs[first].child.patch = runs[first].patch.empty() ? PageRef() : stored;
      }
      page.clear();
    }
  }
}

Subtree TreeBuilder::write_page(PageKind kind, std::string_view packed, std::size_t count,
                                std::uint64_t entries) {
  const PageRef ref = pages_.write(shard_, packed, count);
  if (caches_runs_ || kind == PageKind::Directory) {
    pages_.cache().add(page_id(shard_, ref.number), packed, count, kind);
  }
  return {std::string(unpack_entry(packed.data()).key), entries, Child::of(ref), {}};
}

}  // namespace ostraca::storage
