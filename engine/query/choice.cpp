#include "query/choice.h"

#include <cmath>

#include "query/explain.h"

namespace ostraca::query {
namespace {

constexpr double kNegligibleCost = 25'000;

double cost_of(const Candidate& candidate, double entries, double matches, const Window& window) {
  const double read = static_cast<double>(window.limit) +
                      (candidate.rejects ? static_cast<double>(window.offset) : 0);
  // Matches are taken to be spread evenly.
  const double share = candidate.streams ? std::min(read / std::max(matches, 1.0), 1.0) : 1;
  return share * (entries * candidate.entry_cost + matches * candidate.match_cost);
}

class Choice final : public Operator {
 public:
  Choice(Context& context, std::vector<Candidate> candidates)
      : Operator(context),
        candidates_(std::move(candidates)),
        entries_(candidates_.size()),
        chosen_(candidates_.back().root.get()) {}

  void open(const Window& window) override {
    chosen_->close();
    chosen_ = choose(window);
    chosen_->open(window);
  }
  const ValueView* next() override { return chosen_->next(); }
  bool has_next() override { return chosen_->has_next(); }
  void close() override { chosen_->close(); }

  void rehearse(const Window& window) override {
    chosen_ = choose(window);
    chosen_->rehearse(window);
  }
  std::string describe() override { return {}; }
  std::vector<Operator*> inputs() override { return {chosen_}; }

 private:
  Operator* choose(const Window& window) {
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      const Candidate& candidate = candidates_[i];
      const std::optional<std::uint64_t> entries = candidate.entries();
      entries_[i] = entries ? static_cast<double>(*entries) : INFINITY;
      // At worst, a filter makes it read to the end.
      if (entries && cost_of(candidate, entries_[i], entries_[i],
                             candidate.rejects ? Window() : window) < kNegligibleCost) {
        return candidate.root.get();
      }
    }
    const Candidate* best = &candidates_.back();
    double least = INFINITY;
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      const double cost = std::isinf(entries_[i])
                              ? INFINITY
                              : cost_of(candidates_[i], entries_[i], most_matches(i), window);
      if (cost < least) {
        least = cost;
        best = &candidates_[i];
      }
    }
    return best->root.get();
  }

  double most_matches(std::size_t candidate) const {
    const Table* table = candidates_[candidate].bounds_matches_of;
    double matches = entries_[candidate];
    for (std::size_t i = 0; table != nullptr && i < candidates_.size(); ++i) {
      matches =
          candidates_[i].bounds_matches_of == table ? std::min(matches, entries_[i]) : matches;
    }
    return matches;
  }

  const std::vector<Candidate> candidates_;
  std::vector<double> entries_;
  Operator* chosen_;
};

}  // namespace

OperatorPtr make_choice(Context& context, std::vector<Candidate> candidates) {
  if (candidates.size() == 1) {
    return std::move(candidates[0].root);
  }
  for (Candidate& candidate : candidates) {
    candidate.root = measure(context, std::move(candidate.root));
  }
  return std::make_unique<Choice>(context, std::move(candidates));
}

}  // namespace ostraca::query
