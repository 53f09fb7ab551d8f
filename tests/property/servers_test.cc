#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "draw.h"
#include "fakes/runtime/memory_files.h"
#include "model/game_server.h"
#include "scenarios/engine/simulated_world.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

scenarios::Scenario RandomScenario() {
  scenarios::Scenario scenario;
  scenario.controller.gateway.game_domain = "gs";
  scenario.controller.options.gameservers.cloud_product =
      OneOf<std::string>({"auto", "auto", "gke-autopilot"});
  scenario.controller.gameservers.gates.sidecar_containers = RandomBelow(3) > 0;
  scenario.controller.gameservers.port_ranges["default"] = {7000, 7003};
  scenario.games = {{"slow", {.ready_after = {{20s, 20s}}}},
                    {"brief", {.exit_after = {{9s, 9s}}}},
                    {"silent", {.silent_after = {{5s, 5s}}}}};
  return scenario;
}

/// Random user actions, SDK calls and faults on a few server names, checked by every invariant.
/// Requests that the API rejects are ignored.
class ServerHistory {
 public:
  ServerHistory() : world_(scenario_, RandomBelow(1 << 30), files_, trace_) {
    for (const char* node : {"a", "b"}) {
      Send(kube::Verb::kCreate, kube::kNodes, node, kube::NewObject(kube::kNodes, {.name = node}));
      ChangeNodeAddress(node);
    }
  }

  void Step() {
    const std::string name = OneOf<std::string>({"one", "two", "three", "four"});
    const int choice = RandomBelow(20);
    if (choice < 6) Create(name);
    if (choice >= 6 && choice < 11) CallSdk(name);
    if (choice == 11) Send(kube::Verb::kDelete, model::kGameServers, name, Json::object());
    if (choice == 12)
      Send(kube::Verb::kDelete, kube::kPods, name, {{"gracePeriodSeconds", OneOf<int>({0, 30})}});
    if (choice == 13 && RandomBelow(3) == 0) ChangeNodeAddress(OneOf<std::string>({"a", "b"}));
    if (choice >= 14) InjectRandomFault(name);
    world_.loop().RunFor(1ms * OneOf<int>({0, 5, 30, 100, 600, 4000, 20'000}));
  }

  std::string SettleAndReport() {
    world_.Settle(nullptr);
    return world_.violation()
               ? *world_.violation() + "\n" + Join(trace_.recent_changes().Describe({}), "\n")
               : "";
  }

 private:
  void Send(kube::Verb verb, const kube::Resource& resource, const std::string& name, Json body,
            const std::string& subresource = "") {
    world_.server().Serve({verb,
                           resource,
                           {resource.namespaced ? "default" : "", name},
                           subresource,
                           std::move(body)},
                          "test");
  }

  void ChangeNodeAddress(const std::string& node) {
    Send(kube::Verb::kMergePatch, kube::kNodes, node,
         Yaml(fmt::format("status: {{addresses: [{{type: InternalIP, address: 10.0.0.{}}}]}}",
                          ++addresses_)),
         "status");
  }

  void Create(const std::string& name) {
    Json server = kube::NewObject(model::kGameServers, {"default", name});
    server["spec"]["ports"] =
        Yaml(OneOf<std::string>({"[]", "[{name: web, containerPort: 80, protocol: TCPUDP}]",
                                 "[{portPolicy: Passthrough}, {containerPort: 1}]",
                                 "[{name: web, portPolicy: Static, containerPort: 80, hostPort: "
                                 "7001, protocol: TCPUDP}]"}));
    if (Dump(server).find("web") != std::string::npos)
      server["metadata"]["annotations"][model::kGatewayPortAnnotation] = "web";
    server["spec"]["template"]["spec"]["containers"][0] = {
        {"name", "game"},
        {"image", OneOf<std::string>({"good", "good", "good", "slow", "brief", "silent"})}};
    Send(kube::Verb::kCreate, model::kGameServers, name, std::move(server));
  }

  void CallSdk(const std::string& name) {
    const std::string path =
        OneOf<std::string>({"/allocate", "/allocate", "/reserve", "/ready", "/shutdown"});
    if (fakes::PodWorker* pod = world_.kubelet().WorkerOf({"default", name}))
      pod->sandbox()
          .Send(9358, {.method = "POST", .path = path, .body = R"({"seconds":8})"})
          .TakeIfReady();
  }

  void InjectRandomFault(const std::string& name) {
    using enum scenarios::FaultKind;
    const kube::Key server{"default", name};
    auto fault = OneOf<scenarios::Fault>({{kDropWatches},
                                          {kCompact},
                                          {kApiDown},
                                          {kLoseReplies},
                                          {kCrash, "controller"},
                                          {kCrash, "controller/0"},
                                          {kCrash, "apiserver"},
                                          {kCrash, "game", {}, server},
                                          {kCrash, "sidecar", {}, server},
                                          {kTerminate, "controller/0"},
                                          {kTerminate, "game", {}, server},
                                          {kTerminate, "sidecar", {}, server},
                                          {kStallWatches, "pods"},
                                          {kStallWatches, "nodes"},
                                          {kStallWatches, model::kGameServers.Name()},
                                          {kNodeDown, "a"},
                                          {kDrain, "b"}});
    fault.duration = 1ms * OneOf<int>({0, 300, 5000, 40'000});
    world_.Inject(fault);
  }

  scenarios::Scenario scenario_ = RandomScenario();
  fakes::MemoryFiles files_;
  scenarios::Trace trace_;
  scenarios::SimulatedWorld world_;
  int addresses_ = 0;
};

RC_GTEST_PROP(GameServers, AnyHistoryKeepsTheInvariantsAndComesToRest, ()) {
  ServerHistory history;
  for (int steps = RandomBelow(60); steps > 0; --steps) history.Step();
  RC_ASSERT(history.SettleAndReport() == std::string());
}

}  // namespace
}  // namespace scrim::tests
