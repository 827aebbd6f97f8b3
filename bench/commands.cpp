#include "commands.h"

#include <fmt/format.h>

#include "workload/orders.h"

namespace ostraca::bench {

CLI::Option* add_memory_option(CLI::App& app, std::size_t& memory, const std::string& description) {
  return app.add_option("--memory", memory, description)
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(CLI::Range(std::size_t{8} << 20, std::size_t{1} << 50).description("8MiB or more"))
      ->type_name("SIZE");
}

CLI::Option* add_shards_option(CLI::App& app, int& shards, const std::string& description) {
  return app.add_option("--shards", shards, description)->check(CLI::Range(1, 1024));
}

CLI::Option* add_rows_option(CLI::App& app, std::int64_t& rows, const std::string& description) {
  return app.add_option("--rows", rows, description)
      ->check(CLI::Range(std::int64_t{1000}, workload::OrderGenerator::kMostRows));
}

CLI::Validator number_from(double least, double most) {
  const std::string range = fmt::format("{} to {}", least, most);
  return {[=](const std::string& text) {
            char* end = nullptr;
            const double number = std::strtod(text.c_str(), &end);
            const bool fits = !text.empty() && *end == '\0' && number >= least && number <= most;
            return fits ? "" : fmt::format("'{}' is not a number from {}", text, range);
          },
          range};
}

}  // namespace ostraca::bench
