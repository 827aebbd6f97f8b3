#include <fmt/format.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "report/report.h"
#include "report/text_table.h"
#include "report/units.h"
#include "report/verdict.h"

namespace ostraca::bench {
namespace {

/// What the series shows of one run.
struct SeriesColumn {
  struct Figure {
    std::string title;
    Metric metric;
    double value;
  };

  std::string heading;
  std::vector<Figure> figures;
  double share_of_budget = 0;
};

SeriesColumn column_of(const nlohmann::json& run) {
  const nlohmann::json& settings = run.at("settings");
  SeriesColumn column{fmt::format("{} rows, {} shards",
                                  fmt::group_digits(settings.at("rows").get<std::int64_t>()),
                                  settings.at("shards").get<int>())};
  double peak_memory = 0;
  double peak_disk = 0;
  for (const nlohmann::json& trial : run.at("trials")) {
    if (trial.at("engine") != kOstraca || trial.at("way") != name_of(Way::Prepared) ||
        trial.at("outcome") != "ok") {
      continue;
    }
    const Metric metric = trial.at("writes_rows").get<bool>() ? Metric::Rate : Metric::Median;
    column.figures.push_back({trial.at("title"), metric, trial.at(std::string(name_of(metric)))});
    peak_memory = std::max(peak_memory, trial.at("peak_memory").get<double>());
    peak_disk = std::max(peak_disk, trial.at("peak_disk").get<double>());
  }
  column.figures.push_back(
      {"Size on disk", Metric::Disk, run.at("disk").at(std::string(kOstraca))});
  if (peak_disk > 0) {
    column.figures.push_back({"Peak disk", Metric::Disk, peak_disk});
  }
  column.share_of_budget = peak_memory / settings.at("memory").get<double>();
  return column;
}

SeriesColumn read_column(const std::string& file) {
  try {
    return column_of(nlohmann::json::parse(std::ifstream(file)));
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument(
        fmt::format("{} is not the JSON of a run of Ostraca: {}", file, error.what()));
  }
}

}  // namespace

std::string series_report(const std::vector<std::string>& files) {
  std::vector<Cells> rows = {{"Operation"}};
  Cells memory = {"Peak memory, of the budget"};
  std::map<std::string, double> first_values;
  for (const std::string& file : files) {
    const SeriesColumn column = read_column(file);
    const std::size_t position = rows.front().size();
    rows.front().push_back(column.heading);
    for (const auto& [title, metric, value] : column.figures) {
      const auto [first, is_new] = first_values.try_emplace(title, value);
      if (is_new) {
        rows.emplace_back(files.size() + 1, "-").front() = title;
      }
      Cells& row =
          *std::ranges::find(rows, title, [](const Cells& cells) { return cells.front(); });
      row[position] = value_text(value, metric) +
                      (is_new ? "" : " (" + ratio_text(value / first->second) + ")");
    }
    memory.push_back(fmt::format("{:.0f}%", 100 * column.share_of_budget));
  }
  rows.push_back(std::move(memory));
  return "Ostraca with prepared SQL: the median of a call, or rows written a second. In brackets, "
         "as\n"
         "a multiple of the row's first figure.\n\n" +
         markdown_table(rows);
}

}  // namespace ostraca::bench
