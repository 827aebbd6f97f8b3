#include "load/load_report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/text_table.h"
#include "report/units.h"

namespace ostraca::bench::load {
namespace {

using Json = nlohmann::ordered_json;

/// One row of the report.
struct Line {
  std::string name;
  std::int64_t calls;
  StepFindings found;
};

/// A line for each statement, then one for all, whose latencies include the unsent calls.
std::vector<Line> lines_of(const Findings& findings, const StatementMix& mix) {
  std::vector<Line> lines;
  Line all{"all", 0, {findings.unsent}};
  for (const StepFindings& step : findings.steps) {
    lines.push_back({mix.steps()[lines.size()].name, step.latencies.count(), step});
    all.calls += step.latencies.count();
    all.found.latencies.add(step.latencies);
    all.found.rows += step.rows;
    all.found.errors += step.errors;
  }
  lines.push_back(std::move(all));
  return lines;
}

std::string count_text(std::uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

std::string latency_table(const std::vector<Line>& lines, double seconds) {
  std::vector<Cells> rows = {
      {"statement", "calls", "rate", "rows", "errors", "p50", "p99", "p99.9", "max"}};
  for (const auto& [name, calls, found] : lines) {
    Cells& row = rows.emplace_back(Cells{name, count_text(calls),
                                         rate_text(static_cast<double>(calls) / seconds),
                                         count_text(found.rows), count_text(found.errors)});
    for (const double share : {0.5, 0.99, 0.999, 1.0}) {
      row.push_back(found.latencies.count() == 0 ? "-"
                                                 : time_text(found.latencies.quantile(share)));
    }
  }
  return plain_table(rows);
}

std::string shard_table(const std::vector<ShardLoad>& shards) {
  constexpr std::int64_t kLongestBar = 30;
  std::int64_t all = 0;
  std::int64_t busiest = 0;
  for (const auto& [reads, writes] : shards) {
    all += reads + writes;
    busiest = std::max(busiest, reads + writes);
  }
  if (all == 0) {
    return "No call touched a shard.\n";
  }
  const auto share_of = [all](std::int64_t calls) {
    return static_cast<double>(calls) / static_cast<double>(all);
  };
  std::vector<Cells> rows = {{"shard", "reads", "writes", "share", ""}};
  for (const auto& [reads, writes] : shards) {
    rows.push_back({std::to_string(rows.size() - 1), count_text(reads), count_text(writes),
                    fmt::format("{:.1f}%", 100 * share_of(reads + writes)),
                    std::string((reads + writes) * kLongestBar / busiest, '#')});
  }
  return plain_table(rows) +
         fmt::format("The busiest shard has {} the mean load.\n",
                     ratio_text(share_of(busiest) * static_cast<double>(shards.size())));
}

std::string schedule_text(const Findings& findings, const Line& all, std::optional<double> rate) {
  if (!rate) {
    return "Each thread waited for its last call, so these times leave out queueing. For the\n"
           "latencies that clients would see, run again with a --rate below this one.\n";
  }
  std::string text =
      fmt::format("Latencies count from when each call was due, at {}.\n", rate_text(*rate));
  // The last few calls are cut off in any run.
  if (findings.unsent.count() > all.calls / 100) {
    text += fmt::format(
        "The rate was NOT held: {} calls were still waiting at the end. 'all' includes their\n"
        "wait so far, and would grow in a longer run.\n",
        count_text(findings.unsent.count()));
  }
  return text;
}

Json line_json(const Line& line, double seconds) {
  const Histogram& latencies = line.found.latencies;
  Json json = {{"name", line.name},
               {"calls", line.calls},
               {"rate", static_cast<double>(line.calls) / seconds},
               {"rows", line.found.rows},
               {"errors", line.found.errors},
               {"p50", latencies.quantile(0.5)},
               {"p99", latencies.quantile(0.99)},
               {"p99.9", latencies.quantile(0.999)},
               {"max", latencies.quantile(1)}};
  if (!line.found.first_error.empty()) {
    json["first_error"] = line.found.first_error;
  }
  return json;
}

}  // namespace

std::string findings_text(const Findings& findings, const StatementMix& mix,
                          const LoadOptions& options) {
  const std::vector<Line> lines = lines_of(findings, mix);
  std::string text = fmt::format("Threads: {}. Shards: {}. Time: {}.\n\n{}\n{}", options.threads,
                                 findings.shards.size(), time_text(findings.seconds),
                                 latency_table(lines, findings.seconds),
                                 schedule_text(findings, lines.back(), options.rate));
  for (const Line& line : lines) {
    if (!line.found.first_error.empty()) {
      text += fmt::format("{} failed with: {}\n", line.name, line.found.first_error);
    }
  }
  return text + "\n" + shard_table(findings.shards);
}

std::string findings_json(const Findings& findings, const StatementMix& mix,
                          const LoadOptions& options) {
  const std::vector<Line> lines = lines_of(findings, mix);
  Json report = {{"threads", options.threads},
                 {"seconds", findings.seconds},
                 {"target_rate", options.rate ? Json(*options.rate) : Json()},
                 {"unsent", findings.unsent.count()},
                 {"all", line_json(lines.back(), findings.seconds)},
                 {"calls_each_second", findings.calls_each_second}};
  for (const Line& line : std::span(lines).first(lines.size() - 1)) {
    report["statements"].push_back(line_json(line, findings.seconds));
  }
  for (const auto& [reads, writes] : findings.shards) {
    report["shards"].push_back({{"reads", reads}, {"writes", writes}});
  }
  // Names and errors may quote bytes that are not UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ostraca::bench::load
