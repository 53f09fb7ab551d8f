// Prints how many generated cases the installed library runs in a second, as JSON.

#include <scrim/generators.h>
#include <scrim/simulation.h>

#include <iostream>

namespace {

namespace harness = scrim::harness;

/// The sizes go round from 0 to 99, as in a run of rapidcheck.
template <typename T, typename Property>
double CasesPerSecond(const rc::Gen<T>& generator, int cases, Property property) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < cases; ++i) property(generator(rc::Random(i), i % 100).value());
  return cases / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main() try {
  const harness::Gateway gateway;
  const auto list = [&](const harness::Objects& objects) {
    gateway.Translate(objects).Endpoints();
  };
  const auto route = [&](const harness::Objects& objects) {
    gateway.Translate(objects).Route({"a"});
  };
  const auto play = [](const harness::Scenario& history) {
    harness::Simulation(history, [](const harness::Simulation& now) { now.Proxy().Endpoints(); });
  };
  std::cout << nlohmann::json{{"endpoints", CasesPerSecond(harness::gen::Clusters(), 3000, list)},
                              {"routes", CasesPerSecond(harness::gen::Clusters(), 3000, route)},
                              {"histories", CasesPerSecond(harness::gen::Histories(), 300, play)}};
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
