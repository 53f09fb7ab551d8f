#include <iostream>

#include "commands.h"
#include "io/os/program.h"

namespace {

constexpr std::string_view kUsage = R"(Runs Scrim's controller in a simulated cluster.
Usage: scrim COMMAND [OPTIONS]

Commands:
  run PATH...      Run the scenarios in files and folders
  render FILE...   Show what the gateway makes of manifests or a dump

`scrim COMMAND --help` lists a command's options; `scrim --version` prints the version.
)";

}  // namespace

int main(int argc, char** argv) {
  using namespace scrim;  // NOLINT(google-build-using-namespace)
  if (argc < 2) return io::Report({std::string(Trim(kUsage))}, io::kBadUsage);
  const std::string command = argv[1];
  const Strings arguments(argv + 2, argv + argc);
  if (command == "run") return cmd::Run(arguments);
  if (command == "render") return cmd::Render(arguments);
  if (command == "--help" || command == "-h" || command == "help") {
    std::cout << kUsage;
  } else if (command == "--version") {
    std::cout << "scrim " << Version() << "\n";
  } else {
    return io::Report({"unknown command " + Quote(command) + Suggest(command, {"run", "render"})},
                      io::kBadUsage);
  }
  return 0;
}
