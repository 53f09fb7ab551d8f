#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "draw.h"
#include "fakes/cluster/autopilot_webhook.h"
#include "gameserver/defaults.h"
#include "gameserver/pod.h"
#include "gameserver/publish_address.h"
#include "tests/support/fake_api_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using model::PortPolicy;

const gameserver::PortRanges kRanges{{"default", {7000, 7005}}, {"voice", {9000, 9003}}};

model::GameServer AnyServer(const std::string& uid, const std::vector<PortPolicy>& policies,
                            const Strings& ranges) {
  model::GameServer server{.meta = {{"default", uid}, uid}, .spec = {.container = "game"}};
  server.spec.pod_template = Yaml("spec: {containers: [{name: game}]}");
  for (int count = RandomBelow(5); count > 0; --count) {
    model::GamePort& port = server.spec.ports.emplace_back(
        model::GamePort{"p" + std::to_string(count), OneOf(policies),
                        static_cast<model::PortProtocol>(RandomBelow(3)), OneOf(ranges), "game"});
    if (port.policy != PortPolicy::kPassthrough) port.container_port = 1 + RandomBelow(4);
    if (port.policy == PortPolicy::kStatic) port.host_port = OneOf<int>({80, 7000, 7001});
  }
  return server;
}

gameserver::HostPortUsage Recount(const std::map<std::string, model::GameServer>& servers) {
  gameserver::HostPortUsage usage;
  for (const auto& [uid, server] : servers) {
    for (const int port : gameserver::HostPortsOf(server)) {
      if (port != 80) ++usage[port];
    }
  }
  return usage;
}

void CheckAssignedPorts(const model::GameServer& server, gameserver::HostPortUsage usage) {
  const std::set<int> own = gameserver::HostPortsOf(server);
  for (const model::GamePort& port : server.spec.ports) {
    if (!port.HasDynamicHostPort()) continue;
    const gameserver::PortRange& range = kRanges.at(port.range);
    RC_ASSERT(range.Contains(port.host_port));
    RC_ASSERT(std::ranges::count(server.spec.ports, port.host_port, &model::GamePort::host_port) ==
              1);
    RC_ASSERT((port.container_port == port.host_port) == (port.policy == PortPolicy::kPassthrough));
    for (int other = range.first; other <= range.last; ++other)
      RC_ASSERT(own.contains(other) || usage[other] >= usage[port.host_port]);
  }
}

RC_GTEST_PROP(Ports, PicksAreDistinctAndLeastUsedAndTheBooksEqualARecount, ()) {
  auto allocator = std::make_unique<gameserver::LeastUsedPorts>(kRanges);
  std::map<std::string, model::GameServer> servers;
  for (int steps = RandomBelow(60); steps > 0; --steps) {
    const std::string uid = "u" + std::to_string(RandomBelow(12));
    const int choice = RandomBelow(6);
    if (choice == 0) {  // A restart.
      allocator = std::make_unique<gameserver::LeastUsedPorts>(kRanges);
      for (const auto& [known, server] : servers) allocator->Hold(server);
    } else if (choice == 1) {  // A deletion, which may be a repeat.
      servers.erase(uid);
      allocator->Release(uid);
    } else if (choice == 2 && servers.contains(uid)) {
      allocator->Hold(servers.at(uid));
    } else {  // A new server, or a retry.
      servers.erase(uid);
      model::GameServer server = AnyServer(
          uid,
          {PortPolicy::kDynamic, PortPolicy::kPassthrough, PortPolicy::kStatic, PortPolicy::kNone},
          {"default", "voice"});
      Must(allocator->Assign(server));
      CheckAssignedPorts(server, Recount(servers));
      server.spec.ports = model::SplitByProtocol(server.spec.ports);
      servers[uid] = server;
      allocator->Hold(server);
    }
    RC_ASSERT(allocator->usage().value() == Recount(servers));
  }
}

class PassthroughWebhook final : public fakes::Admission {
  kube::Reply Mutate(const kube::Resource& /*resource*/, Json pod, const Json& /*old*/) override {
    gameserver::SetPassthroughContainerPorts(pod);
    return pod;
  }
  tl::expected<void, kube::Status> Validate(const kube::Resource& /*resource*/,
                                            const Json& /*object*/, const Json& /*old*/) override {
    return {};
  }
};

RC_GTEST_PROP(Ports, AutopilotPublishesWhatItsWebhookChoseAndNoPlaceholder, ()) {
  FakeApiFixture sim;
  sim.Put(fakes::AutopilotWebhook::Configuration());
  PassthroughWebhook passthrough;
  fakes::AutopilotWebhook autopilot(sim.server.store(), passthrough);
  const gameserver::CloudProduct& product =
      *Must(gameserver::FindProduct("gke-autopilot"))->product;

  model::GameServer server = AnyServer(
      "u", {PortPolicy::kDynamic, PortPolicy::kPassthrough, PortPolicy::kNone}, {"default"});
  Must(product.NewPortAllocator(kRanges)->Assign(server));
  server.spec.ports = model::SplitByProtocol(server.spec.ports);
  const Json pod =
      Must(autopilot.Mutate(kube::kPods, Must(gameserver::BuildPod(server, {}, product)), Json()));
  for (int times = 1 + RandomBelow(2); times > 0; --times)
    Must(gameserver::PublishAddress(Must(Decode(pod, model::ReadGamePod)),
                                    {.addresses = {{"InternalIP", "10.0.0.1"}}}, product, server));

  RC_ASSERT(server.status.ports.size() == server.spec.ports.size());
  for (std::size_t i = 0; i < server.spec.ports.size(); ++i) {
    const Json& opened = pod["spec"]["containers"][0]["ports"][i];
    const model::GamePort& port = server.spec.ports[i];
    RC_ASSERT(server.status.ports[i].number ==
              opened[port.HasDynamicHostPort() ? "hostPort" : "containerPort"].number<int>());
    RC_ASSERT(port.container_port == opened["containerPort"].number<int>());
    RC_ASSERT(port.HasDynamicHostPort() == kRanges.at("default").Contains(port.PublicPort()));
  }
}

}  // namespace
}  // namespace scrim::tests
