#include "fakes/runtime/memory_files.h"
#include "scenarios/engine/read/scenario_file.h"
#include "scenarios/replay/replay.h"
#include "target.h"

void scrim::tests::Fuzz(const std::string& input) {
  fakes::MemoryFiles files({{"input", input}});
  const Result<scenarios::Replay> replay = scenarios::Replay::Prepare(files, {.paths = {"input"}});
  if (!replay) return;
  Require(ParseDocument("written", replay->ScenarioText(1)).has_value(),
          "a replay's scenario is YAML");
}
