#include "shell/dot_commands.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <span>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "shell/shell.h"
#include "shell/words.h"

namespace ostraca::shell {
namespace {

using Words = std::span<const std::string>;

bool parse_switch(const std::string& word) {
  if (word == "on" || word == "ON" || word == "1") {
    return true;
  }
  if (word == "off" || word == "OFF" || word == "0") {
    return false;
  }
  throw std::runtime_error(fmt::format("expected on or off but found \"{}\"", word));
}

/// Prints the one column of a catalog query, whose parameter is an optional LIKE pattern.
void print_matches(Shell& shell, std::string_view sql, Words pattern, std::string_view ending) {
  for (const Row& row : shell.connection().query(sql, pattern.empty() ? "%" : pattern[0])) {
    shell.output().buffer() += row.get<std::string_view>(0);
    shell.output().buffer() += ending;
    shell.output().flush_if_full();
  }
}

void show_tables(Shell& shell, Words words) {
  print_matches(shell,
                "SELECT name FROM ostraca_schema WHERE kind <> 'index' AND name ILIKE ?"
                " ORDER BY name",
                words, "\n");
}

void show_indexes(Shell& shell, Words words) {
  print_matches(shell,
                "SELECT name FROM ostraca_schema WHERE kind = 'index' AND table_name ILIKE ?"
                " ORDER BY name",
                words, "\n");
}

void show_schema(Shell& shell, Words words) {
  print_matches(shell, "SELECT sql FROM ostraca_schema WHERE name ILIKE ?1 OR table_name ILIKE ?1",
                words, ";\n");
}

void show_shards(Shell& shell, Words /*words*/) {
  Result shards = shell.connection().query(
      "SELECT shard, zone, state, path, bytes FROM ostraca_shards ORDER BY shard");
  print_result(shards, shell.settings().format, shell.output());
}

const Page& current_page(const Shell& shell) {
  if (!shell.page()) {
    throw std::runtime_error(
        "there is nothing to page through; run a query with ORDER BY and LIMIT");
  }
  return *shell.page();
}

void show_next_page(Shell& shell, Words /*words*/) {
  const Page& page = current_page(shell);
  if (!page.next_token) {
    throw std::runtime_error("there is no next page");
  }
  shell.run_sql({page.query.after(*page.next_token)});
}

void show_previous_page(Shell& shell, Words /*words*/) {
  const Page& page = current_page(shell);
  if (!page.prev_token) {
    throw std::runtime_error("there is no previous page");
  }
  shell.run_sql({page.query.before(*page.prev_token)});
}

void show_page(Shell& shell, Words words) {
  const std::string& word = words[0];
  std::int64_t number = 0;
  const char* end = std::from_chars(word.data(), word.data() + word.size(), number).ptr;
  if (end != word.data() + word.size() || number < 1) {
    throw std::runtime_error(fmt::format("expected a page number from 1 but found \"{}\"", word));
  }
  shell.run_sql({current_page(shell).query.page(number)});
}

void set_mode(Shell& shell, Words words) {
  Format& format = shell.settings().format;
  if (words.empty()) {
    shell.output().print(fmt::format("{}\n", kModeNames[static_cast<std::size_t>(format.mode)]));
    return;
  }
  format.mode = mode_named(words[0]);
  format.separator.reset();
}

void set_headers(Shell& shell, Words words) {
  shell.settings().format.header = parse_switch(words[0]);
}

void set_separator(Shell& shell, Words words) {
  shell.settings().format.separator = words[0];
}

void set_null_text(Shell& shell, Words words) {
  shell.settings().format.null_text = words[0];
}

void set_timer(Shell& shell, Words words) {
  shell.settings().timer = parse_switch(words[0]);
}

void set_output(Shell& shell, Words words) {
  Descriptor file = words.empty() || words[0] == "stdout"
                        ? Descriptor::standard_output()
                        : Descriptor::open(words[0], O_WRONLY | O_CREAT | O_TRUNC);
  shell.output() = Output(std::move(file), shell.settings().format.raw);
}

void print_words(Shell& shell, Words words) {
  shell.output().print(fmt::format("{}\n", fmt::join(words, " ")));
}

void read_file(Shell& shell, Words words) {
  shell.run_file(words[0]);
}

void quit(Shell& shell, Words /*words*/) {
  shell.quit();
}

void show_help(Shell& shell, Words words);

struct DotCommand {
  std::string_view name;
  std::string_view parameters;
  std::size_t min_words;
  std::size_t max_words;
  void (*run)(Shell&, Words);
  std::string_view summary;

  std::string usage() const {
    return parameters.empty() ? std::string(name) : fmt::format("{} {}", name, parameters);
  }
};

constexpr std::size_t kAny = std::numeric_limits<std::size_t>::max();

constexpr auto kDotCommands = std::to_array<DotCommand>({
    {".exit", "", 0, 0, quit, "The same as .quit"},
    {".headers", "on|off", 1, 1, set_headers, "Show or hide the column names"},
    {".help", "[COMMAND]", 0, 1, show_help, "Show these lines, or one of them"},
    {".indexes", "[TABLE]", 0, 1, show_indexes, "List the indexes"},
    {".mode", "[MODE]", 0, 1, set_mode, "Print as box, list, csv, json, jsonl, line or markdown"},
    {".next", "", 0, 0, show_next_page, "Show the next page of the last query with LIMIT"},
    {".nullvalue", "TEXT", 1, 1, set_null_text, "Print NULL as TEXT"},
    {".output", "[FILE]", 0, 1, set_output, "Send results to FILE, or to standard output again"},
    {".page", "N", 1, 1, show_page, "Jump to page N of the last query with LIMIT"},
    {".prev", "", 0, 0, show_previous_page, "Show the previous page"},
    {".print", "[TEXT...]", 0, kAny, print_words, "Print a line of text"},
    {".quit", "", 0, 0, quit, "Leave the shell, rolling back an open transaction"},
    {".read", "FILE", 1, 1, read_file, "Run the statements and dot commands of FILE"},
    {".schema", "[PATTERN]", 0, 1, show_schema, "Show the CREATE statements, as in .schema ord%"},
    {".separator", "TEXT", 1, 1, set_separator, "Separate the fields of list and csv with TEXT"},
    {".shards", "", 0, 0, show_shards, "List the shards with their state, path and size"},
    {".tables", "[PATTERN]", 0, 1, show_tables, "List the tables and views"},
    {".timer", "on|off", 1, 1, set_timer, "Show how long each statement takes"},
});

/// Takes any start of a name that fits no other.
const DotCommand& find_command(std::string_view name) {
  std::vector<std::string_view> matches;
  for (const DotCommand& command : kDotCommands) {
    if (command.name.starts_with(name)) {
      matches.push_back(command.name);
    }
  }
  if (matches.empty()) {
    throw std::runtime_error(fmt::format("unknown command \"{}\"; enter .help for a list", name));
  }
  if (matches.size() > 1) {
    throw std::runtime_error(fmt::format("\"{}\" could be {}", name, fmt::join(matches, " or ")));
  }
  return *std::ranges::find(kDotCommands, matches[0], &DotCommand::name);
}

void show_help(Shell& shell, Words words) {
  std::span<const DotCommand> commands = kDotCommands;
  if (!words.empty()) {
    commands = {&find_command(words[0].starts_with('.') ? words[0] : '.' + words[0]), 1};
  }
  for (const DotCommand& command : commands) {
    shell.output().buffer() += fmt::format("{:20}{}\n", command.usage(), command.summary);
  }
}

}  // namespace

void run_dot_command(Shell& shell, std::string_view line) {
  const std::vector<std::string> words = split_words(line);
  const DotCommand& command = find_command(words[0]);
  const Words arguments = Words(words).subspan(1);
  if (arguments.size() < command.min_words || arguments.size() > command.max_words) {
    throw std::runtime_error("usage: " + command.usage());
  }
  command.run(shell, arguments);
}

}  // namespace ostraca::shell
