#include "allocation/order.h"
#include "fakes/runtime/memory_files.h"
#include "model/autoscaler.h"
#include "scenarios/engine/simulated_world.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using kube::Verb;

/// Users, matchmakers, games and faults at random, on one Fleet, under every invariant.
class FleetHistory {
 public:
  explicit FleetHistory(std::uint64_t seed) : world_(scenario_, seed, files_, trace_) {
    for (const char* node : {"a", "b"}) {
      Send(Verb::kCreate, kube::kNodes, "",
           fmt::format("{{metadata: {{name: {}}}, status: {{addresses: [{{type: InternalIP, "
                       "address: 10.0.0.{}}}]}}}}",
                       node, *node - 'a' + 1));
    }
    Send(Verb::kCreate, model::kFleets, "",
         "{metadata: {name: arena}, spec: {replicas: 4, allocationOverflow: {labels: {old: a}}, "
         "template: {spec: "
         "{ports: [{containerPort: 1}], template: {spec: {containers: [{name: game, image: "
         "one}]}}}}}}");
    for (std::uint64_t steps = 5 + Below(25); steps > 0; --steps) {
      Step();
      world_.loop().RunFor(1ms * Any<int>({0, 20, 120, 600, 4000, 4000, 20'000}));
    }
    world_.Settle();
  }

  std::string Verdict() const {
    return world_.violation() ? *world_.violation() + "\n" + Join(trace_.Recent(), "\n") : "";
  }

 private:
  static scenarios::Scenario Setting() {
    scenarios::Scenario scenario;
    scenario.games = {{"slow", {.ready_after = 20s}},
                      {"crashing", {.exit_after = 4s, .exit_code = 1}}};
    return scenario;
  }

  std::uint64_t Below(std::uint64_t count) { return world_.loop().Random() % count; }

  template <typename T>
  T Any(const std::vector<T>& pool) {
    return pool[Below(pool.size())];
  }

  void Send(Verb verb, const kube::Resource& resource, const std::string& name,
            const std::string& body) {
    world_.server().Serve(
        {verb, resource, {resource.namespaced ? "default" : "", name}, "", Yaml(body)}, "test");
  }

  void Edit(const std::string& spec) {
    Send(Verb::kMergePatch, model::kFleets, "arena", "spec: " + spec);
  }

  std::string AnyOf(const kube::Resource& resource) {
    const std::vector<kube::ObjectPtr> objects = world_.server().store().In(resource, "default");
    return objects.empty() ? "none" : kube::KeyOf(*Any(objects)).name;
  }

  void Step() {
    const std::uint64_t choice = Below(24);
    if (choice < 3) return Edit(fmt::format("{{replicas: {}}}", Below(8)));
    if (choice < 7) {
      return Edit(fmt::format(
          "{{template: {{spec: {{template: {{spec: {{containers: [{{name: game, image: "
          "{}}}]}}}}}}}}}}",
          Any<std::string>({"one", "one", "two", "two", "three", "slow", "slow", "crashing"})));
    }
    if (choice < 12) return Allocate();
    if (choice < 16) return CallSdk();
    if (choice < 18) return Meddle();
    Misbehave();
  }

  void Allocate() {
    for (std::uint64_t left = 1 + Below(3); left > 0; --left) {
      allocations_.push_back(world_.api().Send(
          {Verb::kCreate, allocation::kAllocations, {.ns = "default"}, "", Json::object()},
          [](const kube::Reply&) {}));
    }
  }

  void CallSdk() {
    const auto path = Any<std::string>({"/shutdown", "/shutdown", "/reserve", "/ready"});
    if (fakes::PodWorker* pod = world_.kubelet().WorkerOf({"default", AnyOf(model::kGameServers)}))
      pod->sandbox().Send(9358, {.method = "POST", .path = path, .body = R"({"seconds":8})"});
  }

  void Meddle() {
    const std::uint64_t choice = Below(8);
    if (choice < 2) return Send(Verb::kDelete, kube::kPods, AnyOf(kube::kPods), "{}");
    if (choice < 3)
      return Send(Verb::kDelete, model::kGameServerSets, AnyOf(model::kGameServerSets), "{}");
    if (choice < 6) {
      return Edit(
          Any<std::string>({"{strategy: {type: Recreate}}", "{scheduling: Distributed}",
                            "{strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 50%}}}"}));
    }
    Send(Verb::kCreate, model::kAutoscalers, "",
         "{metadata: {name: arena}, spec: {fleetName: arena, policy: {type: Buffer, buffer: "
         "{bufferSize: 3, maxReplicas: 7}}}}");
  }

  void Misbehave() {
    using enum scenarios::Fault::Kind;
    auto fault = Any<scenarios::Fault>({{kDropWatches},
                                        {kCompact},
                                        {kApiDown},
                                        {kLoseReplies},
                                        {kCrash, "controller"},
                                        {kCrash, "controller/0"},
                                        {kCrash, "apiserver"},
                                        {kStallWatches, model::kFleets.Name()},
                                        {kStallWatches, model::kGameServerSets.Name()},
                                        {kStallWatches, model::kGameServers.Name()},
                                        {kNodeDown, "a"}});
    fault.span = 1ms * Any<int>({0, 300, 5000, 40'000});
    world_.Inject(fault);
  }

  scenarios::Scenario scenario_ = Setting();
  fakes::MemoryFiles files_;
  scenarios::Trace trace_{false};
  scenarios::SimulatedWorld world_;
  std::vector<Handle> allocations_;
};

class FleetHistories : public testing::TestWithParam<int> {};

TEST_P(FleetHistories, ConvergeWithNoMatchEnded) {
  for (int seed = GetParam() * SCRIM_SEEDS; seed < (GetParam() + 1) * SCRIM_SEEDS; ++seed)
    EXPECT_EQ(FleetHistory(seed).Verdict(), "") << "seed " << seed;
}

INSTANTIATE_TEST_SUITE_P(InTenParts, FleetHistories, testing::Range(0, 10));

}  // namespace
}  // namespace scrim::tests
