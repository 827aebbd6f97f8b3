#include <fmt/format.h>

#include <algorithm>

#include "report/report.h"
#include "report/text_table.h"
#include "report/units.h"
#include "report/verdict.h"

namespace ostraca::bench {
namespace {

/// Empty without rows below the header.
std::string table_text(std::string_view caption, const std::vector<Cells>& rows) {
  return rows.size() < 2 ? "" : fmt::format("\n{}\n\n{}", caption, markdown_table(rows));
}

std::string targets_table(const Plan& plan) {
  std::vector<Cells> rows = {
      {"Operation", "Measure", "Against", "Prepared", "Typed", "Unprepared", "Target", "Met"}};
  for (const Verdict& verdict : judge(plan)) {
    const Target& target = *verdict.target;
    const std::string value = value_text(verdict.rival_value, target.metric);
    Cells& row = rows.emplace_back(
        Cells{verdict.operation->title, std::string(name_of(target.metric)),
              target.rivals.title == verdict.rival
                  ? fmt::format("{}, {}", verdict.rival, value)
                  : fmt::format("{}: {}, {}", target.rivals.title, verdict.rival, value)});
    for (const Way way : {Way::Prepared, Way::Typed, Way::Unprepared}) {
      row.push_back(verdict.ratio_text(way));
    }
    row.push_back(verdict.target_text());
    row.emplace_back(verdict.met ? (*verdict.met ? "yes" : "**no**") : "-");
  }
  return table_text(
      "How many times better Ostraca is. Targets apply to prepared SQL and the typed API, and a\n"
      "read under 1 µs meets any.",
      rows);
}

/// One column of the tables of figures.
struct Contender {
  const EngineKind* engine;
  Way way;
};

std::vector<Contender> contenders_of(const Plan& plan) {
  std::vector<Contender> contenders;
  for (const EngineKind& engine : plan.engines) {
    for (const Way way : {Way::Prepared, Way::Typed, Way::Unprepared}) {
      if (std::ranges::any_of(plan.trials, [&](const Trial& trial) {
            return trial.engine == &engine && trial.way == way;
          })) {
        contenders.push_back({&engine, way});
      }
    }
  }
  return contenders;
}

/// `describe(const Operation&, const Figures&)` gives a cell, or nothing to leave it out.
template <class Describe>
std::string figures_table(const Plan& plan, std::string_view caption, const Describe& describe) {
  const std::vector<Contender> contenders = contenders_of(plan);
  std::vector<Cells> rows = {{"Operation"}};
  for (const auto& [engine, way] : contenders) {
    rows.front().push_back(way == Way::Prepared ? engine->title : std::string(name_of(way)));
  }
  const auto add_row = [&](const Operation& operation, bool hand_kept) {
    Cells row = {operation.title + (hand_kept ? ", hand-kept" : "")};
    for (const auto& [engine, way] : contenders) {
      const Figures* figures =
          plan.figures(operation.name, engine->name, hand_kept ? Way::HandKept : way);
      const std::string cell = figures == nullptr ? "" : describe(operation, *figures);
      row.push_back(cell.empty() ? "-" : cell);
    }
    if (std::ranges::count(row, "-") < std::ssize(contenders)) {
      rows.push_back(std::move(row));
    }
  };
  for (const Operation* operation : plan.operations) {
    add_row(*operation, false);
    add_row(*operation, true);
  }
  return table_text(caption, rows);
}

std::string latency_cell(const Operation& /*operation*/, const Figures& figures) {
  return figures.calls == 1
             ? time_text(figures.median)
             : fmt::format("{} ({})", time_text(figures.median), time_text(figures.p99));
}

std::string rate_cell(const Operation& operation, const Figures& figures) {
  if (operation.condition == Condition::Writer) {
    return rate_text(figures.writer_rate);
  }
  const bool has_rate =
      operation.writes_rows() || operation.kind == Kind::Mix || operation.threads > 1;
  return has_rate ? rate_text(figures.rate) : "";
}

std::string resources_table(const Plan& plan) {
  std::vector<Cells> rows = {{"Engine", "Version", "Size on disk", "Peak disk, loading",
                              "Peak memory, loading", "Reading", "Writing"}};
  for (const EngineKind& engine : plan.engines) {
    const auto disk = plan.disk_bytes.find(engine.name);
    std::array<std::uint64_t, 5> sizes = {disk == plan.disk_bytes.end() ? 0 : disk->second};
    auto& [size_on_disk, peak_disk, loading, reading, writing] = sizes;
    for (const Trial& trial : plan.trials) {
      if (trial.engine != &engine || !trial.figures) {
        continue;
      }
      if (trial.operation->kind == Kind::Load) {
        peak_disk = trial.figures->peak_disk;
        loading = trial.figures->peak_memory;
      } else {
        std::uint64_t& peak = trial.operation->changes_data() ? writing : reading;
        peak = std::max(peak, trial.figures->peak_memory);
      }
    }
    Cells& row = rows.emplace_back(Cells{engine.title, engine.version});
    for (const std::uint64_t bytes : sizes) {
      row.push_back(bytes == 0 ? "-" : size_text(static_cast<double>(bytes)));
    }
  }
  return table_text("Space. Memory is the resident size of the process, mapped files included.",
                    rows);
}

}  // namespace

std::string markdown_report(const Plan& plan, const Machine& machine) {
  const Settings& settings = plan.settings;
  std::string text = fmt::format(
      "Workload `{}`, {} rows, {} shards, a budget of {}{}. Reads ran for {} s, writes for {} s.\n",
      settings.workload, fmt::group_digits(settings.rows), settings.shards,
      size_text(static_cast<double>(settings.memory)),
      settings.small_budget ? ", SQLite without mmap" : "", settings.seconds,
      settings.write_seconds);
  text += fmt::format(
      "{}, {} cores, {} of memory, {}; a bare sync takes {}.\n{}, {} build, CRoaring {}. {}.\n",
      machine.processor, machine.cores, size_text(static_cast<double>(machine.memory_bytes)),
      machine.system, time_text(plan.bare_sync_seconds), machine.compiler, machine.build_type,
      machine.roaring_version, machine.date);
  text += targets_table(plan);
  text += figures_table(plan,
                        "The time of a call: median (p99). Ostraca's first column is prepared SQL.",
                        latency_cell);
  text += figures_table(
      plan, "Rows written a second, by the writer where there is one; otherwise calls a second.",
      rate_cell);
  return text + resources_table(plan) + answers_text(plan);
}

}  // namespace ostraca::bench
