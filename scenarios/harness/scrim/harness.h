// Scrim's scenarios, for a test suite of your own. Link Scrim::harness.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace scrim::harness {

struct Options {
  std::optional<std::uint64_t> seed;  // The first seed; by default, each scenario's own.
  int seeds = 1;
};

struct Outcome {
  bool passed = false;  // False if there was nothing to run.
  std::string report;   // What `scrim run` would print.
};

/// Runs the scenarios in a file or a folder, on the calling thread. Calls share no state.
Outcome Run(const std::string& path, const Options& options = {});

}  // namespace scrim::harness
