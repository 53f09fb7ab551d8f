#pragma once

#include <optional>
#include <random>

#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// One request of a load.
struct Arrival {
  Duration at{};  // From the load's start.
  std::optional<Duration> match;
};

/// A load's requests in their order. They depend only on the step and the seed, and not on what the
/// cluster does, so that runs with other settings can be compared.
class Arrivals {
 public:
  /// `step` outlives it.
  Arrivals(const LoadStep& step, std::uint64_t seed) : step_(step), engine_(seed) {}

  /// Nothing after the last.
  std::optional<Arrival> Next();

 private:
  /// Above 0, and up to 1.
  double Uniform();
  double NextPoissonSecond();

  const LoadStep& step_;
  std::mt19937_64 engine_;
  std::int64_t count_ = 0;
  double second_ = 0;
  std::size_t point_ = 0;  // The last one that is not after `second_`.
};

/// How many requests the load makes on average.
double ExpectedRequests(const LoadStep& step);

}  // namespace scrim::scenarios
