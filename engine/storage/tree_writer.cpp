#include "storage/tree_writer.h"

#include "storage/patch.h"
#include "storage/tree_builder.h"
#include "types/key.h"

namespace ostraca::storage {
namespace {

// Patches are repacked at each checkpoint and runs only past this size, so it balances the two
// costs.
constexpr std::size_t kPatchBytes = kRunBytes / 6;

class TreeWriter {
 public:
  TreeWriter(PageStore& pages, ShardId shard, const TreeRoot& root, ChangeStream& changes,
             std::vector<PageNumber>& replaced)
      : pages_(pages),
        shard_(shard),
        root_(root),
        old_(pages, shard, root),
        builder_(pages, shard, !changes.is_bulk()),
        changes_(changes),
        replaced_(replaced) {}

  TreeRoot write() {
    advance();
    if (!has_change_below(kAfterKeys)) {
      return root_;
    }
    PagePin top;
    if (root_.entries > 0) {
      top = old_.load_root();
      replaced_.push_back(root_.page.number);
    }
    if (root_.height > 0) {
      rewrite_directory(*top, root_.height, root_.entries, kAfterKeys);
    } else {
      rewrite_run(top ? top->packed() : std::string_view(), kAfterKeys);
    }
    return builder_.finish();
  }

 private:
  void advance() { has_change_ = changes_.next(change_); }
  bool has_change_below(std::string_view end) const {
    return has_change_ && compare_bytes(change_.key, end) < 0;
  }

  void rewrite_directory(const Page& directory, std::uint32_t level, std::uint64_t entries,
                         std::string_view end) {
    PageNumber last_patch = 0;
    for (std::size_t i = 0; i < directory.count(); ++i) {
      const bool last = i + 1 == directory.count();
      const std::string_view child_end = last ? end : directory.entry(i + 1).key;
      Subtree subtree{
          std::string(directory.entry(i).key), 0, Child::decode(directory.entry(i).value), {}};
      subtree.entries =
          (last ? entries : directory.entries_before(i + 1)) - subtree.child.entries_before;
      if (subtree.child.patch) {
        PagePin holder;
        compose_patches(old_.patch_of(directory, i, holder), {}, subtree.patch);
        if (std::exchange(last_patch, subtree.child.patch.number) != subtree.child.patch.number) {
          replaced_.push_back(last_patch);
        }
      }
      if (!has_change_below(child_end)) {
        builder_.add_subtree(level - 1, std::move(subtree));
      } else if (level > 1) {
        replaced_.push_back(subtree.child.page.number);
        rewrite_directory(*old_.load_child(directory, level, i), level - 1, subtree.entries,
                          child_end);
      } else {
        change_run(directory, i, std::move(subtree), child_end);
      }
    }
  }

  void change_run(const Page& directory, std::size_t position, Subtree run, std::string_view end) {
    const std::uint64_t entries = run.entries + take_small_patch(end);
    if (run.child.patch) {
      replaced_.push_back(run.child.cached_as);
    }
    PackedEntries composed;
    compose_patches(run.patch.bytes(), incoming_.bytes(), composed);
    // A lone entry may be so large that a page has no offset for anything after it.
    const bool rewrite = has_change_below(end) || composed.bytes().size() > kPatchBytes ||
                         2 * entries <= run.entries || run.entries == 1 || end == kAfterKeys;
    const PagePin old_run = rewrite ? old_.load_child(directory, 1, position)
                                    : pages_.cache().find(page_id(shard_, run.child.cached_as));
    patched_.clear();
    if (old_run) {
      apply_patch(old_run->packed(), incoming_.bytes(), patched_);
    }
    if (rewrite) {
      replaced_.push_back(run.child.page.number);
      rewrite_run(patched_.bytes(), end);
      return;
    }
    if (!run.child.patch) {
      replaced_.push_back(run.child.page.number | kStillStoredBit);
    }
    run.child.cached_as = pages_.ledger(shard_).allot_patched_run();
    if (old_run) {  // What was in the cache stays there.
      pages_.cache().add(page_id(shard_, run.child.cached_as), patched_.bytes(), patched_.count());
    }
    run.fence =
        std::string(std::min<std::string_view>(run.fence, EntryReader(composed.bytes()).key()));
    run.entries = entries;
    run.patch = std::move(composed);
    builder_.add_subtree(0, std::move(run));
  }

  // Moves changes into `incoming_` while they might still make a patch, and returns their weight.
  std::int64_t take_small_patch(std::string_view end) {
    incoming_.clear();
    std::int64_t weight = 0;
    for (; has_change_below(end) && incoming_.bytes().size() <= kPatchBytes; advance()) {
      incoming_.add(change_.key, change_.value, change_.erases ? kEraseTag : kPutTag);
      weight += change_.weight;
    }
    return weight;
  }

  void rewrite_run(std::string_view packed, std::string_view end) {
    EntryReader old(packed);
    for (; has_change_below(end); advance()) {
      for (; old.valid() && compare_bytes(old.key(), change_.key) <= 0; old.next()) {
        if (old.key() != change_.key) {
          builder_.add(old.key(), old.value());
        }
      }
      if (!change_.erases) {
        builder_.add(change_.key, change_.value);
      }
    }
    builder_.add_packed({old.packed().data(), packed.data() + packed.size()});
  }

  PageStore& pages_;
  const ShardId shard_;
  const TreeRoot& root_;
  const Tree old_;
  TreeBuilder builder_;
  ChangeStream& changes_;
  ChangeStream::Item change_;
  bool has_change_ = false;
  std::vector<PageNumber>& replaced_;
  PackedEntries incoming_;
  PackedEntries patched_;
};

}  // namespace

TreeRoot write_tree(PageStore& pages, ShardId shard, const TreeRoot& old_root,
                    ChangeStream& changes, std::vector<PageNumber>& replaced) {
  return TreeWriter(pages, shard, old_root, changes, replaced).write();
}

}  // namespace ostraca::storage
