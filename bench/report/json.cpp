#include <nlohmann/json.hpp>

#include "report/report.h"
#include "report/verdict.h"

namespace ostraca::bench {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Settings& settings) {
  return {{"workload", settings.workload},
          {"rows", settings.rows},
          {"seed", settings.seed},
          {"memory", settings.memory},
          {"small_budget", settings.small_budget},
          {"shards", settings.shards},
          {"seconds", settings.seconds},
          {"write_seconds", settings.write_seconds},
          {"warm_up_seconds", settings.warm_up_seconds},
          {"rate", settings.rate}};
}

Json to_json(const Machine& machine) {
  return {{"processor", machine.processor},      {"cores", machine.cores},
          {"memory", machine.memory_bytes},      {"system", machine.system},
          {"compiler", machine.compiler},        {"build_type", machine.build_type},
          {"croaring", machine.roaring_version}, {"date", machine.date}};
}

Json to_json(const Trial& trial) {
  Json json = {{"operation", trial.operation->name},
               {"title", trial.operation->title},
               {"writes_rows", trial.operation->writes_rows()},
               {"engine", trial.engine->name},
               {"way", name_of(trial.way)},
               {"outcome", trial.succeeded() ? "ok" : (trial.wrong ? "wrong answer" : "error")}};
  if (const std::optional<Figures>& figures = trial.figures) {
    json.update({{"calls", figures->calls},
                 {"median", figures->median},
                 {"p99", figures->p99},
                 {"p99.9", figures->p999},
                 {"rate", figures->rate},
                 {"writer_rate", figures->writer_rate},
                 {"peak_memory", figures->peak_memory},
                 {"peak_disk", figures->peak_disk},
                 {"answers", figures->answers},
                 {"answers_compared", trial.answers_compared}});
  }
  return json;
}

Json to_json(const Verdict& verdict) {
  Json ratios;
  for (const auto& [way, ratio] : verdict.ratios) {
    ratios[std::string(name_of(way))] = ratio;
  }
  return {{"operation", verdict.operation->name},
          {"metric", name_of(verdict.target->metric)},
          {"against", verdict.target->rivals.title},
          {"rival", verdict.rival},
          {"rival_value", verdict.rival_value},
          {"ratios", ratios},
          {"target", verdict.target->ratio > 0 ? Json(verdict.target->ratio) : Json()},
          {"met", verdict.met ? Json(*verdict.met) : Json()}};
}

template <class Items>
Json array_of(const Items& items) {
  Json array = Json::array();
  for (const auto& item : items) {
    array.push_back(to_json(item));
  }
  return array;
}

}  // namespace

std::string json_report(const Plan& plan, const Machine& machine) {
  Json versions;
  for (const EngineKind& engine : plan.engines) {
    versions[engine.name] = engine.version;
  }
  const Json report = {{"settings", to_json(plan.settings)},
                       {"machine", to_json(machine)},
                       {"bare_sync", plan.bare_sync_seconds},
                       {"versions", versions},
                       {"disk", plan.disk_bytes},
                       {"trials", array_of(plan.trials)},
                       {"targets", array_of(judge(plan))}};
  return report.dump(2) + "\n";
}

}  // namespace ostraca::bench
