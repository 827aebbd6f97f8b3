#include <fmt/chrono.h>
#include <roaring/roaring_version.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "report/report.h"

namespace ostraca::bench {
namespace {

std::string processor_name(const utsname& system) {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return system.machine;
}

}  // namespace

Machine describe_machine() {
  utsname system{};
  uname(&system);
  return {
      .processor = processor_name(system),
      .cores = std::thread::hardware_concurrency(),
      .memory_bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
      .system = fmt::format("{} {}", system.sysname, system.release),
      .compiler = OSTRACA_BENCH_COMPILER,
      .build_type = OSTRACA_BENCH_BUILD_TYPE,
      .roaring_version = fmt::format("{}.{}.{}", int{ROARING_VERSION_MAJOR},
                                     int{ROARING_VERSION_MINOR}, int{ROARING_VERSION_REVISION}),
      .date = fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)))};
}

}  // namespace ostraca::bench
