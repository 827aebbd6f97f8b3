#pragma once

#include <CLI/CLI.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace ostraca::bench {

/// Runs once the command line has been parsed, and returns whether all went well. It throws
/// `std::invalid_argument` for wrong usage.
using Command = std::function<bool()>;

// Each adds its options to `app`.

Command suite_command(CLI::App& app);
Command load_command(CLI::App& app);
Command series_command(CLI::App& app);

CLI::Option* add_memory_option(CLI::App& app, std::size_t& memory, const std::string& description);
CLI::Option* add_shards_option(CLI::App& app, int& shards, const std::string& description);
CLI::Option* add_rows_option(CLI::App& app, std::int64_t& rows, const std::string& description);

/// Unlike `CLI::Range`, refuses NaN and prints its bounds briefly.
CLI::Validator number_from(double least, double most);

}  // namespace ostraca::bench
