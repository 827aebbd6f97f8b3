#include "kv/writes.h"

namespace ostraca::bench::kv {

Entry EntryArena::copy(const Entry& entry) {
  auto* key = static_cast<char*>(memory_.allocate(entry.key.size() + entry.value.size(), 1));
  char* value = std::ranges::copy(entry.key, key).out;
  std::ranges::copy(entry.value, value);
  return {{key, entry.key.size()}, {value, entry.value.size()}};
}

void Deltas::add_row(Arguments row, std::int64_t sign) {
  for (std::size_t total = 0; total < totals_.size(); ++total) {
    layout_.group_key_of_row(total, row, key_);
    totals_[total][key_] += {sign, sign * integer_of(row[layout_.totals()[total].summed])};
  }
}

void Deltas::add(const Deltas& other) {
  for (std::size_t total = 0; total < totals_.size(); ++total) {
    for (const auto& [group, delta] : other.totals_[total]) {
      totals_[total][group] += delta;
    }
  }
}

void Deltas::clear() {
  std::ranges::for_each(totals_, &Groups::clear);
}

void GroupCommit::commit(std::span<const Change> changes, const Deltas& deltas) {
  Waiter self{changes, deltas};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&self);
  turn_ended_.wait(lock, [&] { return self.done || !writing_; });
  if (!self.done) {
    writing_ = true;
    const std::vector<Waiter*> group = std::exchange(waiting_, {});
    lock.unlock();
    std::exception_ptr error;
    try {
      write(group);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    for (Waiter* waiter : group) {
      waiter->done = true;
      waiter->error = error;
    }
    writing_ = false;
    turn_ended_.notify_all();
  }
  if (self.error) {
    std::rethrow_exception(self.error);
  }
}

void GroupCommit::write(std::span<Waiter* const> group) {
  changes_.clear();
  deltas_.clear();
  arena_.clear();
  for (const Waiter* waiter : group) {
    changes_.insert(changes_.end(), waiter->changes.begin(), waiter->changes.end());
    deltas_.add(waiter->deltas);
  }
  {
    const Reading reading(reader_);
    for (std::size_t total = 0; total < layout_.totals().size(); ++total) {
      change_total(total);
    }
  }
  store_.write(changes_);
}

void GroupCommit::change_total(std::size_t total) {
  std::string ranking_key;
  for (const auto& [group, delta] : deltas_.groups(total)) {
    if (delta.rows == 0 && delta.sum == 0) {
      continue;
    }
    Entry stored{group};
    reader_->get(layout_.total_space(total), {&stored.key, 1}, {&stored.value, 1});
    const Tally before = Tally::from_bytes(stored.value);
    Tally after = before;
    after += delta;
    changes_.push_back({layout_.total_space(total), arena_.copy({group, after.bytes()})});
    if (layout_.totals()[total].ranked) {
      const Space ranking = layout_.ranking_space(total);
      changes_.push_back(
          {ranking, arena_.copy({Layout::ranking_key(group, before, ranking_key)}), true});
      changes_.push_back(
          {ranking, arena_.copy({Layout::ranking_key(group, after, ranking_key), after.bytes()})});
    }
  }
}

Writes::Writes(const Layout& layout, const Stores& stores, GroupCommit* group_commit)
    : layout_(layout),
      stores_(stores),
      group_commit_(group_commit),
      readers_(readers_of(stores)),
      changes_(stores.size()),
      deltas_(layout) {}

void Writes::insert(Arguments rows) {
  for_each_row(rows, layout_.schema().fields.size(), [&](Arguments row) { replace({}, row); });
  commit();
}

void Writes::update(const Update& update, Arguments rows) {
  const std::size_t width = 1 + update.fields.size();
  for_each_row(rows, width, [&](Arguments row) {
    Layout::row_key(row.front(), fetch_.add(layout_.shard_of_key(row.front(), stores_.size())));
  });
  {
    const Reading reading(readers_);
    Fields old_fields;
    Fields new_fields;
    fetch_.run(readers_, [&](const Entry& entry) {
      const Arguments old_row = layout_.decode(entry, layout_.schema().fields.size(), old_fields);
      std::ranges::copy(old_row, new_fields.begin());
      for (std::size_t position = 0; position < update.fields.size(); ++position) {
        new_fields[update.fields[position]] = rows[1 + position];
      }
      rows = rows.subspan(width);
      replace(old_row, {new_fields.data(), old_row.size()});
    });
  }
  commit();
}

void Writes::replace(Arguments old_row, Arguments new_row) {
  std::vector<Change>& changes = changes_[layout_.shard_of_key(new_row[kKeyField], stores_.size())];
  changes.push_back({kRows, arena_.copy({Layout::row_key(new_row[kKeyField], key_),
                                         Layout::row_value(new_row, other_)})});
  for (std::size_t index = 0; index < layout_.schema().indexes.size(); ++index) {
    layout_.index_key(index, new_row, key_);
    if (!old_row.empty()) {
      if (layout_.index_key(index, old_row, other_) == key_) {
        continue;
      }
      changes.push_back({Layout::index_space(index), arena_.copy({other_}), true});
    }
    changes.push_back({Layout::index_space(index), arena_.copy({key_})});
  }
  if (!old_row.empty()) {
    deltas_.add_row(old_row, -1);
  }
  deltas_.add_row(new_row, 1);
}

void Writes::commit() {
  for (std::size_t shard = 0; shard < stores_.size(); ++shard) {
    if (group_commit_ != nullptr) {
      group_commit_->commit(changes_[shard], deltas_);
    } else if (!changes_[shard].empty()) {
      stores_[shard]->write(changes_[shard]);
    }
    changes_[shard].clear();
  }
  deltas_.clear();
  arena_.clear();
}

}  // namespace ostraca::bench::kv
