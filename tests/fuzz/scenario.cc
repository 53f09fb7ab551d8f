#include "fakes/runtime/memory_files.h"
#include "scenarios/engine/read/scenario_file.h"
#include "target.h"

void scrim::tests::Fuzz(const std::string& input) {
  fakes::MemoryFiles files({{"input", input}});
  const Result<scenarios::Scenario> scenario = scenarios::ReadScenario(files, "input");
  Require(scenario ? !scenario->steps.empty() : scenario.error().message.starts_with("input:"),
          "a scenario has steps, and an error names its place");
}
