#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "run/plan.h"

namespace ostraca::bench {

struct Machine {
  std::string processor;
  unsigned cores;
  std::uint64_t memory_bytes;
  std::string system;
  std::string compiler;
  std::string build_type;
  std::string roaring_version;
  std::string date;
};

Machine describe_machine();

/// Every figure, unrounded. Times are in seconds and sizes in bytes.
std::string json_report(const Plan& plan, const Machine& machine);
std::string markdown_report(const Plan& plan, const Machine& machine);
/// Ostraca's figures and targets, narrow enough for a terminal.
std::string summary_report(const Plan& plan);
/// How many answers were compared, or which trials failed.
std::string answers_text(const Plan& plan);
/// Ostraca's figures from the JSON files of several runs, in Markdown.
std::string series_report(const std::vector<std::string>& files);
/// Each ratio of prepared SQL as a bar, with a mark at its target.
std::string svg_chart(const Plan& plan);

}  // namespace ostraca::bench
