#include "storage/tree.h"

#include "storage/patch.h"

namespace ostraca::storage {
namespace {

struct [[gnu::packed]] StoredChild {
  std::uint64_t entries_before;
  PageNumber cached_as;
  std::uint32_t checksum;
  // Only for a run with a patch:
  PageNumber run;
  PageNumber patch;
  std::uint32_t patch_checksum;
};

// The first child also takes the keys below its fence.
std::size_t child_for(const Page& directory, std::string_view key) {
  return std::max<std::size_t>(directory.upper_bound(key), 1) - 1;
}

std::size_t child_at(const Page& directory, std::uint64_t position) {
  std::size_t low = 0;
  for (std::size_t size = directory.count(); size > 1; size -= size / 2) {
    const bool later = Child::entries_before_in(directory.entry(low + size / 2).value) <= position;
    low += later ? size / 2 : 0;
  }
  return low;
}

}  // namespace

Child Child::decode(std::string_view value) {
  StoredChild stored{};
  std::memcpy(&stored, value.data(), std::min(value.size(), sizeof stored));
  return {stored.entries_before,
          stored.cached_as,
          {stored.patch != 0 ? stored.run : stored.cached_as, stored.checksum},
          {stored.patch, stored.patch_checksum}};
}

void Child::encode(std::string& value) const {
  const StoredChild stored{entries_before, cached_as,    page.checksum,
                           page.number,    patch.number, patch.checksum};
  value = bytes_of(stored).substr(0, patch ? sizeof stored : offsetof(StoredChild, run));
}

// `choose(directory, first)` picks a child of a directory page whose entries begin at `first`.
template <class Choose>
Run Tree::descend(const Choose& choose) const {
  std::uint64_t first = 0;
  std::uint32_t level = root_->height;
  PageNumber wanted = root_->page.number;
  PagePin loaded;
  while (true) {
    PagePin parent_pin;
    std::size_t position = 0;
    {
      const PageCache::Visit visit(pages_->cache());
      const Page* parent = nullptr;
      const Page* page = loaded ? loaded.get() : visit.find(page_id(shard_, wanted));
      for (; page != nullptr; page = visit.find(page_id(shard_, wanted))) {
        if (level == 0) {
          return {PagePin::of(page), first};
        }
        parent = page;
        position = choose(*page, first);
        const std::string_view child = page->entry(position).value;
        first += Child::entries_before_in(child);
        wanted = Child::cached_as_in(child);
        if (--level == 0) {
          pages_->cache().prefetch_page(page_id(shard_, wanted));
        }
      }
      if (parent != nullptr) {
        parent_pin = PagePin::of(parent);
      }
    }
    loaded = parent_pin ? load_child(*parent_pin, position) : pages_->read(shard_, root_->page);
  }
}

Run Tree::run_for(std::string_view key) const {
  return descend(
      [key](const Page& directory, std::uint64_t /*first*/) { return child_for(directory, key); });
}

Run Tree::run_at(std::uint64_t position) const {
  Run run = descend([position](const Page& directory, std::uint64_t first) {
    return child_at(directory, position - first);
  });
  if (position - run.first >= run.page->count()) {
    pages_->fail_damaged(shard_, root_->page.number,
                         "leads to a run that disagrees with its count");
  }
  return run;
}

std::optional<PageId> Tree::peek_run_for(std::string_view key,
                                         const PageCache::Visit& visit) const {
  PageId id = page_id(shard_, root_->page.number);
  for (std::uint32_t level = root_->height; level > 0; --level) {
    const Page* directory = visit.find(id);
    if (directory == nullptr) {
      return std::nullopt;
    }
    id = page_id(shard_, Child::cached_as_in(directory->entry(child_for(*directory, key)).value));
  }
  return id;
}

std::uint64_t Tree::rank(std::string_view key) const {
  if (entries() == 0) {
    return 0;
  }
  const Run run = run_for(key);
  return run.first + run.page->lower_bound(key);
}

std::string_view Tree::patch_of(const Page& parent, std::size_t position, PagePin& holder) const {
  const EntryView entry = parent.entry(position);
  holder = pages_->read(shard_, Child::decode(entry.value).patch);
  const bool last = position + 1 == parent.count();
  return holder->packed(
      holder->lower_bound(entry.key),
      last ? holder->count() : holder->lower_bound(parent.entry(position + 1).key));
}

PagePin Tree::load_child(const Page& parent, std::size_t position) const {
  const Child child = Child::decode(parent.entry(position).value);
  if (!child.patch) {
    return pages_->read(shard_, child.page);
  }
  const PageId id = page_id(shard_, child.cached_as);
  if (PagePin cached = pages_->cache().find(id)) {
    return cached;
  }
  PagePin holder;
  const std::string_view patch = patch_of(parent, position, holder);
  std::string run;
  pages_->read_packed(shard_, child.page, run);
  PackedEntries patched;
  apply_patch(run, patch, patched);
  return pages_->cache().add(id, patched.bytes(), patched.count());
}

void Tree::for_each_page(const std::function<void(PageNumber)>& visit) const {
  const auto walk = [&](const auto& self, const Child& child, std::uint32_t level) -> void {
    visit(child.page.number);
    if (child.patch) {
      visit(child.patch.number);
      visit(child.cached_as);
    }
    if (level > 0) {
      const PagePin directory = pages_->read(shard_, child.page);
      for (std::size_t i = 0; i < directory->count(); ++i) {
        self(self, Child::decode(directory->entry(i).value), level - 1);
      }
    }
  };
  if (entries() > 0) {
    walk(walk, Child::of(root_->page), root_->height);
  }
}

}  // namespace ostraca::storage
