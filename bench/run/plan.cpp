#include "run/plan.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <stdexcept>

namespace ostraca::bench {
namespace {

Workload make_workload(const Settings& settings) {
  const auto make = settings.workload == "orders"      ? make_orders
                    : settings.workload == "documents" ? make_documents
                                                       : make_ycsb;
  Workload workload = make(settings.rows, settings.seed);
  add_read_conditions(workload, settings.small_budget);
  return workload;
}

bool any_matches(const std::vector<std::string>& patterns, const Operation& operation) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return pattern == "default" ? operation.by_default
                                : fnmatch(pattern.c_str(), operation.name.c_str(), 0) == 0;
  });
}

std::vector<const Operation*> choose_operations(const Settings& settings,
                                                const Workload& workload) {
  for (const auto& patterns : {settings.operations, settings.except, settings.alone}) {
    for (const std::string& pattern : patterns) {
      if (std::ranges::none_of(workload.operations, [&](const Operation& operation) {
            return any_matches({pattern}, operation);
          })) {
        throw std::invalid_argument(
            fmt::format("no operation of the workload {} matches '{}'; see --list",
                        settings.workload, pattern));
      }
    }
  }
  std::vector<const Operation*> chosen;
  for (const Operation& operation : workload.operations) {
    if (any_matches(settings.operations, operation) && !any_matches(settings.except, operation)) {
      chosen.push_back(&operation);
    }
  }
  return chosen;
}

bool is_chosen(const std::vector<std::string>& names, std::string_view name) {
  return names.empty() || std::ranges::find(names, name) != names.end();
}

bool can_run(const Settings& settings, const Operation& operation, const EngineKind& engine,
             Way way) {
  if (engine.name != kOstraca && any_matches(settings.alone, operation)) {
    return false;
  }
  if (operation.queries.empty()) {
    return way == Way::Prepared;
  }
  if (engine.name == kOstraca && !is_chosen(settings.ways, name_of(way))) {
    return false;
  }
  return std::ranges::all_of(operation.queries,
                             [&](const Query& query) { return engine.supports(query, way); });
}

bool can_sit_together(const Operation& one, const Operation& other) {
  return one.kind == Kind::Read && other.kind == Kind::Read && one.condition != Condition::Cold &&
         one.condition == other.condition && one.threads == other.threads;
}

}  // namespace

Plan::Plan(Settings chosen)
    : settings(std::move(chosen)),
      workload(make_workload(settings)),
      operations(choose_operations(settings, workload)),
      engines(available_engines()) {
  std::erase_if(
      engines, [&](const EngineKind& engine) { return !is_chosen(settings.engines, engine.name); });
  for (const EngineKind& engine : boost::adaptors::reverse(engines)) {
    for (const Operation* operation : operations) {
      for (const Way way : kWays) {
        if (can_run(settings, *operation, engine, way)) {
          trials.push_back({operation, &engine, way});
        }
      }
    }
  }
  if (trials.empty()) {
    throw std::invalid_argument("these options leave nothing to run");
  }
}

const Trial& Plan::reference(const Operation& operation) const {
  return *std::find_if(trials.rbegin(), trials.rend(),
                       [&](const Trial& trial) { return trial.operation == &operation; });
}

const Figures* Plan::figures(std::string_view operation, std::string_view engine, Way way) const {
  for (const Trial& trial : trials) {
    if (trial.operation->name == operation && trial.engine->name == engine && trial.way == way) {
      return trial.succeeded() ? &*trial.figures : nullptr;
    }
  }
  return nullptr;
}

bool Plan::failed() const {
  return !std::ranges::all_of(trials, &Trial::succeeded);
}

std::vector<Sitting> sittings_of(Plan& plan, const EngineKind& engine) {
  std::vector<Sitting> sittings;
  for (Trial& trial : plan.trials) {
    if (trial.engine != &engine || trial.operation->kind == Kind::Load) {
      continue;
    }
    const auto shared = std::ranges::find_if(sittings, [&](const Sitting& sitting) {
      return can_sit_together(*sitting.front()->operation, *trial.operation);
    });
    (shared == sittings.end() ? sittings.emplace_back() : *shared).push_back(&trial);
  }
  return sittings;
}

}  // namespace ostraca::bench
