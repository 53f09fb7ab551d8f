#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "scenarios/engine/stage.h"
#include "scenarios/engine/trace.h"
#include "scenarios/engine/world.h"

namespace scrim::scenarios {

enum class Verdict {
  kPassed,
  kFailed,
  kMistake,  // In the scenario, of a kind that only running it shows.
  kSkipped,
};

struct RunResult {
  Verdict verdict = Verdict::kPassed;
  std::uint64_t seed = 0;
  int line = 0;
  Duration at{};  // When it ended, from the first step.
  std::string message;
  Strings last_changes;
  Strings guesses;
  Strings reports;                // Of the loads, each in several lines.
  std::vector<Failure> misses;    // Of the steps with `try`.
  std::set<std::string> reached;  // Kinds of fault, rare branches and excuses.
  std::string trace;
};

/// Takes the steps, waits for those in the background, and lets the world settle.
/// `before_settling` may look at what the steps have left.
RunResult RunIn(World& world, const Scenario& scenario, std::uint64_t seed, Trace& trace,
                const Task& before_settling = nullptr);

/// The same in a SimulatedWorld of its own. The same scenario and seed give the same result, and
/// runs on different threads share nothing but `files`.
RunResult Simulate(const Scenario& scenario, std::uint64_t seed, Files& files,
                   TraceOptions tracing = {});

}  // namespace scrim::scenarios
