#include "kv/reads.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "ostraca/gene.h"

namespace ostraca::bench::kv {
namespace {

Space space_of(std::optional<std::size_t> index) {
  return index ? Layout::index_space(*index) : kRows;
}

void add_tally(const Tally& tally, Checksum& answer) {
  answer.add_integer(tally.rows);
  answer.add_integer(tally.sum);
}

/// Groups by their key term.
using Groups = std::vector<std::pair<std::string, Tally>>;

void put_in_order(Groups& groups, std::optional<std::size_t> top) {
  if (!top) {
    std::ranges::sort(groups, {}, &Groups::value_type::first);
    return;
  }
  const auto kept = static_cast<std::ptrdiff_t>(std::min(*top, groups.size()));
  std::ranges::partial_sort(groups, groups.begin() + kept, std::greater(),
                            [](const auto& group) { return group.second.sum; });
  groups.resize(kept);
}

}  // namespace

std::string& RowFetch::add(std::size_t shard) {
  shards_.push_back(shard);
  if (buffers_.size() < shards_.size()) {
    buffers_.emplace_back();
  }
  return buffers_[shards_.size() - 1];
}

std::vector<std::unique_ptr<Reader>> readers_of(const Stores& stores) {
  std::vector<std::unique_ptr<Reader>> readers;
  for (const auto& store : stores) {
    readers.push_back(store->reader());
  }
  return readers;
}

void Reads::run(const Get& /*get*/, Arguments arguments, Checksum& answer) {
  const auto& reader = readers_[layout_.shard_of_key(arguments.front(), readers_.size())];
  const Reading reading(reader);
  Entry row{Layout::row_key(arguments.front(), start_)};
  reader->get(kRows, {&row.key, 1}, {&row.value, 1});
  if (!row.value.empty()) {
    add_row(row, answer);
  }
}

void Reads::run(const Page& page, Arguments arguments, Checksum& answer) {
  const Arguments equal = arguments.first(page.equal_terms);
  std::int64_t to_skip = page.start == Page::Start::Offset ? arguments[equal.size()].integer() : 0;
  std::int64_t to_take = page.limit ? *page.limit : arguments.back().integer();
  if (page.index) {
    const bool bounded = page.start == Page::Start::Bound || page.start == Page::Start::Cursor;
    layout_.index_prefix(*page.index, equal, prefix_);
    layout_.index_prefix(*page.index, arguments.first(equal.size() + (bounded ? 1 : 0)), start_);
  } else {
    prefix_.clear();
    Layout::row_key(arguments.front(), start_);
  }

  const auto [first_shard, end_shard] = shards_of(page.index, equal);
  const Reading reading(Readers(readers_).subspan(first_shard, end_shard - first_shard));
  merge(space_of(page.index), first_shard, end_shard, [&](const Head& head) {
    if (to_skip-- > 0) {
      return true;
    }
    if (page.index) {
      layout_.row_key_in(*page.index, head.entry->key, fetch_.add(head.shard));
    } else {
      add_row(*head.entry, answer);
    }
    return --to_take > 0;
  });
  fetch_.run(readers_, [&](const Entry& row) { add_row(row, answer); });
}

void Reads::run(const Count& count, Arguments arguments, Checksum& answer) {
  // Keys are counted from `start_` for as long as they begin with at most `prefix_`.
  const Arguments equal = arguments.first(count.equal_terms);
  start_.clear();
  if (count.index) {
    layout_.index_prefix(*count.index, equal, start_);
  }
  prefix_ = start_;
  if (count.range) {
    const Direction direction =
        layout_.schema().indexes[*count.index].terms[equal.size()].direction;
    append_term(start_, arguments[equal.size()], direction);
    append_term(prefix_, arguments.back(), direction);
    if (direction == Direction::Descending) {
      std::swap(start_, prefix_);
    }
  }

  std::int64_t entries = 0;
  const auto [first_shard, end_shard] = shards_of(count.index, equal);
  for (std::size_t shard = first_shard; shard < end_shard; ++shard) {
    const auto& reader = readers_[shard];
    const Reading reading(reader);
    const Entry* entry = reader->seek(space_of(count.index), start_);
    for (; entry != nullptr && entry->key.substr(0, prefix_.size()) <= prefix_;
         entry = reader->next()) {
      ++entries;
    }
  }
  answer.add_integer(entries);
}

void Reads::run(const Group& group, Arguments arguments, Checksum& answer) {
  const std::int64_t least = arguments.empty() ? 0 : integer_of(arguments.front());
  const std::size_t fields_needed = std::max(group.field, group.summed) + 1;
  boost::unordered_flat_map<std::string, Tally> tallies;
  for (const auto& reader : readers_) {
    const Reading reading(reader);
    for (const Entry* entry = reader->seek(kRows, {}); entry != nullptr; entry = reader->next()) {
      const Arguments row = layout_.decode(*entry, fields_needed, fields_);
      if (row[group.summed].integer() >= least) {
        Layout::row_key(row[group.field], start_);
        tallies[start_] += {1, row[group.summed].integer()};
      }
    }
  }

  Groups groups(tallies.begin(), tallies.end());
  put_in_order(groups, group.top);
  for (const auto& [key, tally] : groups) {
    if (layout_.schema().fields[group.field].type == Type::Text) {
      answer.add_text(key);
    } else {
      answer.add_integer(integer_term(key));
    }
    add_tally(tally, answer);
  }
}

void Reads::kept_count(std::size_t total, Arguments group, Checksum& answer) {
  const auto& reader = readers_.front();
  const Reading reading(reader);
  Entry entry{Layout::group_key(group, start_)};
  reader->get(layout_.total_space(total), {&entry.key, 1}, {&entry.value, 1});
  answer.add_integer(Tally::from_bytes(entry.value).rows);
}

void Reads::kept_top(std::size_t total, std::size_t count, Checksum& answer) {
  const auto& reader = readers_.front();
  const Reading reading(reader);
  const Entry* entry = reader->seek(layout_.ranking_space(total), {});
  while (entry != nullptr) {
    answer.add_integer(integer_term(entry->key.substr(sizeof(Tally::sum))));
    add_tally(Tally::from_bytes(entry->value), answer);
    entry = --count > 0 ? reader->next() : nullptr;
  }
}

std::pair<std::size_t, std::size_t> Reads::shards_of(std::optional<std::size_t> index,
                                                     Arguments equal) const {
  const Schema& schema = layout_.schema();
  if (readers_.size() > 1 && !equal.empty() &&
      schema.indexes[*index].terms.front().field == schema.gene) {
    const std::size_t shard = gene_of(equal.front()) % readers_.size();
    return {shard, shard + 1};
  }
  return {0, readers_.size()};
}

template <class Visit>
void Reads::merge(Space space, std::size_t first_shard, std::size_t end_shard, const Visit& visit) {
  const auto later = [](const Head& left, const Head& right) {
    return left.entry->key > right.entry->key;
  };
  const auto offer = [&](const Entry* entry, std::size_t shard) {
    if (entry != nullptr && entry->key.starts_with(prefix_)) {
      heads_.push_back({entry, shard});
      std::push_heap(heads_.begin(), heads_.end(), later);
    }
  };
  heads_.clear();
  for (std::size_t shard = first_shard; shard < end_shard; ++shard) {
    offer(readers_[shard]->seek(space, start_), shard);
  }
  while (!heads_.empty() && visit(heads_.front())) {
    const std::size_t shard = heads_.front().shard;
    std::pop_heap(heads_.begin(), heads_.end(), later);
    heads_.pop_back();
    offer(readers_[shard]->next(), shard);
  }
}

void Reads::add_row(const Entry& row, Checksum& answer) {
  answer.add_row(layout_.decode(row, layout_.schema().fields.size(), fields_));
}

}  // namespace ostraca::bench::kv
