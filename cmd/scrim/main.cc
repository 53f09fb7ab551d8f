#include <jemalloc/jemalloc.h>

#include <array>
#include <iostream>

#include "base/flags.h"
#include "commands.h"
#include "io/os/program.h"

namespace scrim::cmd {
namespace {

struct Command {
  const char* name;
  const char* operands;
  const char* job;
  int (*run)(const Strings& arguments);
};

constexpr auto kCommands = std::to_array<Command>({
    {"run", "PATH...", "Run the scenarios in files and folders", Run},
    {"fuzz", "[SCENARIO...]", "Search random workloads and faults for a bug, and shrink it", Fuzz},
    {"record", "-o FILE", "Watch a real cluster, and write down what happens", Record},
    {"replay", "FILE...", "Run our controller on a recording, dump or audit log", Replay},
    {"render", "FILE...", "Show what the gateway makes of manifests or a dump", Render},
    {"check", "FILE...", "List what Scrim would not support in a dump of an Agones cluster", Check},
    {"up", "[FILE...]", "Run a local cluster for kubectl, with games as processes", Up},
});

std::string Usage() {
  std::string text =
      "Runs Scrim's controller in a simulated cluster.\n\nUsage: scrim COMMAND "
      "[OPTIONS]\n\nCommands:\n";
  for (const Command& command : kCommands)
    text += fmt::format("  {:<20} {}\n", fmt::format("{} {}", command.name, command.operands),
                        command.job);
  return text +
         "\n`scrim COMMAND --help` lists a command's options; `scrim --version` prints the "
         "version.";
}

int Main(const Strings& arguments) {
  if (arguments.empty()) return io::Report({Usage()}, io::kBadUsage);
  const std::string& word = arguments[0];
  Strings names;
  for (const Command& command : kCommands) {
    if (word == command.name) return command.run({arguments.begin() + 1, arguments.end()});
    names.emplace_back(command.name);
  }
  if (word == "--help" || word == "-h" || word == "help") {
    std::cout << Usage() << "\n";
  } else if (word == "--version") {
    std::cout << "scrim " << Version() << "\n";
  } else {
    return io::Report({"unknown command " + Quote(word) + Suggest(word, names)}, io::kBadUsage);
  }
  return 0;
}

}  // namespace
}  // namespace scrim::cmd

// A simulation mostly waits for memory. Huge pages and long caches of freed blocks shorten that.
const char* malloc_conf = "thp:always,metadata_thp:auto,tcache_nslots_small_max:2048";

int main(int argc, char** argv) { return scrim::cmd::Main({argv + 1, argv + argc}); }
