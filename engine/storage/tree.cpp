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
std::size_t child_for(const Page& directory, const Page::Search& search, std::string_view key) {
  return std::max<std::size_t>(directory.finish(search, key, true), 1) - 1;
}

PageKind kind_at(std::uint32_t level) {
  return level > 0 ? PageKind::Directory : PageKind::Run;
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

const Page* Tree::find_child(const PageCache::Visit& visit, const Page& parent,
                             std::size_t position) const {
  const Page* child = visit.follow(parent, position);
  if (child == nullptr) {
    const PageNumber number = Child::cached_as_in(parent.entry(position).value);
    child = visit.find_child(parent, position, page_id(shard_, number));
  }
  if (child != nullptr) {
    child->prefetch();
  }
  return child;
}

// `choose(directory, start, visit)` picks a child of a directory page whose entries begin at
// `start`.
template <class Choose>
Spot Tree::descend(const Choose& choose) const {
  std::uint64_t start = 0;
  std::uint32_t level = root_->height;
  PagePin loaded;
  while (true) {
    PagePin parent_pin;
    std::size_t position = 0;
    {
      const PageCache::Visit visit(pages_->cache());
      const Page* parent = nullptr;
      for (const Page* page = loaded ? loaded.get() : find_root(visit); page != nullptr; --level) {
        if (page != loaded.get()) {
          visit.note_use(*page);
        }
        if (level == 0) {
          return {PagePin::of(page), start};
        }
        parent = page;
        position = choose(*page, start, visit);
        page = find_child(visit, *parent, position);
        start += parent->entries_before(position);
      }
      if (parent != nullptr) {
        parent_pin = PagePin::of(parent);
      }
    }
    loaded = parent_pin ? load_child(*parent_pin, level + 1, position) : load_root();
  }
}

Spot Tree::seek(std::string_view key) const {
  if (entries() == 0) {
    return {};
  }
  const Needle needle(key);
  Spot spot = descend([&](const Page& directory, std::uint64_t /*start*/, const auto& /*visit*/) {
    return child_for(directory, directory.narrow(needle), key);
  });
  Page::Search search = spot.run->narrow(needle);
  spot.run->prefetch_entry(search);
  spot.position = spot.run->finish(search, key);
  return spot;
}

void Tree::seek_all(Seeks& seeks) {
  struct Descent {
    Seek* seek;
    const Page* page;
    std::uint32_t level;
    Needle needle;
    Page::Search search;
  };
  if (seeks.size() > 1) {
    const PageCache::Visit visit(seeks.front().tree.pages_->cache());
    std::array<Descent, kMostSeeks> storage;
    // Those that have reached their runs come first, then those on their way.
    Descent* arrived = storage.data();
    Descent* end = arrived;
    for (Seek& seek : seeks) {
      if (const Page* root = seek.tree.entries() > 0 ? seek.tree.find_root(visit) : nullptr) {
        *end++ = {&seek, root, seek.tree.height(), Needle(seek.key)};
      }
    }
    while (arrived != end) {
      for (Descent& descent : std::span(arrived, end)) {
        visit.note_use(*descent.page);
        descent.search = descent.page->narrow(descent.needle);
      }
      for (Descent* descent = arrived; descent != end;) {
        const Page& page = *descent->page;
        if (descent->level-- == 0) {
          page.prefetch_entry(descent->search);
          if (descent != arrived) {
            std::swap(*descent, *arrived);
          }
          ++descent;
          ++arrived;
          continue;
        }
        const std::size_t child = child_for(page, descent->search, descent->needle.key);
        descent->page = descent->seek->tree.find_child(visit, page, child);
        descent->seek->spot.run_start += page.entries_before(child);
        if (descent->page != nullptr) {
          ++descent;
        } else {
          *descent = *--end;
        }
      }
    }
    for (const Descent& descent : std::span(storage.data(), arrived)) {
      Spot& spot = descent.seek->spot;
      spot.position = descent.page->finish(descent.search, descent.needle.key);
      spot.run = PagePin::of(descent.page);
    }
  }
  for (Seek& seek : seeks) {
    if (!seek.spot.run) {  // A page was not in the cache.
      seek.spot = seek.tree.seek(seek.key);
    }
  }
}

Spot Tree::at(std::uint64_t position, int direction, const char*& neighbour) const {
  Spot spot =
      descend([&](const Page& directory, std::uint64_t start, const PageCache::Visit& visit) {
        const std::size_t child = directory.child_at(position - start);
        const std::size_t next = child + direction;
        neighbour = next < directory.count()
                        ? reinterpret_cast<const char*>(visit.follow(directory, next))
                        : nullptr;
        return child;
      });
  spot.position = position - spot.run_start;
  if (spot.position >= spot.run->count()) {
    pages_->fail_damaged(shard_, root_->page.number,
                         "leads to a run that disagrees with its count");
  }
  return spot;
}

PagePin Tree::load_root() const {
  return pages_->read(shard_, root_->page, kind_at(root_->height));
}

std::string_view Tree::patch_of(const Page& parent, std::size_t position, PagePin& holder) const {
  const EntryView entry = parent.entry(position);
  holder = pages_->read(shard_, Child::decode(entry.value).patch, PageKind::Run);
  const bool last = position + 1 == parent.count();
  return holder->packed(
      holder->lower_bound(entry.key),
      last ? holder->count() : holder->lower_bound(parent.entry(position + 1).key));
}

PagePin Tree::load_child(const Page& parent, std::uint32_t level, std::size_t position) const {
  const Child child = Child::decode(parent.entry(position).value);
  if (!child.patch) {
    return pages_->read(shard_, child.page, kind_at(level - 1));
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
      const PagePin directory = pages_->read(shard_, child.page, PageKind::Directory);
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
