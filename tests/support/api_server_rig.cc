#include "tests/support/api_server_rig.h"

#include "tests/support/values.h"

namespace scrim::tests {

ApiServerRig::ApiServerRig(std::uint64_t seed, int count) : Simulation(seed) {
  Put(fakes::Aggregator::TrustConfigMap());
  const app::ControllerConfig config;
  for (int i = 0; i < count; ++i) {
    replicas.emplace_back(scenarios::Replica::Surroundings{runtime, server, faults, files_, config},
                          fmt::format("apiserver/{}", i), app::Enabled{false, false, true},
                          nullptr);
  }
  runtime.RunFor(1s);
}

void ApiServerRig::AddServer(const std::string& name, const Json& changes) {
  Json object = kube::NewObject(model::kGameServers, {"default", name});
  object["metadata"]["uid"] = name;
  object["spec"]["template"] = Json::object();
  object["status"] = {{"state", "Ready"}, {"nodeName", "node"}, {"address", "10.0.0.1"}};
  object.merge_patch(changes);
  server.Restore(std::move(object), "test");
}

Json ApiServerRig::Stored(const std::string& name) {
  return Must(server.Serve({.resource = model::kGameServers, .key = {"default", name}}, "test"));
}

kube::Reply ApiServerRig::Call(kube::Request request) {
  std::optional<kube::Reply> reply;
  const Handle call = aggregator.Send(std::move(request),
                                      [&reply](kube::Reply given) { reply = std::move(given); });
  while (!reply) runtime.RunOnce(Time::max());
  return *reply;
}

http::Response ApiServerRig::Ask(const http::Request& request) {
  std::optional<http::Response> answer;
  const Handle call =
      Serve(request, [&answer](http::Response given) { answer = std::move(given); });
  while (!answer) runtime.RunOnce(Time::max());
  return *answer;
}

Handle ApiServerRig::Serve(const http::Request& request, Respond respond) {
  scenarios::Replica& replica = replicas[runtime.Random() % replicas.size()];
  if (replica.controller() != nullptr) return replica.Serve(request, std::move(respond));
  respond({503});
  return {};
}

}  // namespace scrim::tests
