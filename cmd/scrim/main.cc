#include <jemalloc/jemalloc.h>

#include <array>
#include <iostream>

#include "base/flags.h"
#include "commands.h"
#include "io/os/program.h"

namespace scrim::cmd {
namespace {

struct Subcommand {
  const char* name;
  const char* operands;
  const char* summary;
  int (*run)(const Strings& arguments);
};

constexpr auto kSubcommands = std::to_array<Subcommand>({
    {"run", "PATH...", "Run the scenarios in files and folders", RunCommand},
    {"fuzz", "[SCENARIO...]", "Search random workloads and faults for a bug, and shrink it",
     FuzzCommand},
    {"sweep", "FILE", "Compare a scenario's refusals and cost over its parameters", SweepCommand},
    {"record", "-o FILE", "Watch a real cluster, and write down what happens", RecordCommand},
    {"replay", "FILE...", "Run our controller on a recording, dump or audit log", ReplayCommand},
    {"render", "FILE...", "Show what the gateway makes of manifests or a dump", RenderCommand},
    {"check", "FILE...", "List what Scrim would not support in a dump of an Agones cluster",
     CheckCommand},
    {"up", "[FILE...]", "Run a local cluster for kubectl, with games as processes", UpCommand},
});

std::string Usage() {
  std::string text =
      "Runs Scrim's controller in a simulated cluster.\n\nUsage: scrim COMMAND "
      "[OPTIONS]\n\nCommands:\n";
  for (const Subcommand& command : kSubcommands)
    text += fmt::format("  {:<20} {}\n", fmt::format("{} {}", command.name, command.operands),
                        command.summary);
  return text +
         "\n`scrim COMMAND --help` lists a command's options; `scrim --version` prints the "
         "version.";
}

int Main(const Strings& arguments) {
  if (arguments.empty()) return io::ReportError({Usage()}, io::kExitBadUsage);
  const std::string& word = arguments[0];
  Strings names;
  for (const Subcommand& command : kSubcommands) {
    if (word == command.name) return command.run({arguments.begin() + 1, arguments.end()});
    names.emplace_back(command.name);
  }
  if (word == "--help" || word == "-h" || word == "help") {
    std::cout << Usage() << "\n";
  } else if (word == "--version") {
    std::cout << "scrim " << Version() << "\n";
  } else {
    return io::ReportError({"unknown command " + Quote(word) + Suggest(word, names)},
                           io::kExitBadUsage);
  }
  return 0;
}

}  // namespace
}  // namespace scrim::cmd

// A simulation is bound by memory access. Huge pages and large caches of freed blocks speed it up.
const char* malloc_conf = "thp:always,metadata_thp:auto,tcache_nslots_small_max:2048";

int main(int argc, char** argv) { return scrim::cmd::Main({argv + 1, argv + argc}); }
