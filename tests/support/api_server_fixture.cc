#include "tests/support/api_server_fixture.h"

#include "tests/support/values.h"

namespace scrim::tests {

ApiServerFixture::ApiServerFixture(std::uint64_t seed, int count) : FakeApiFixture(seed) {
  Put(fakes::Aggregator::TrustConfigMap());
  const app::ControllerConfig config;
  for (int i = 0; i < count; ++i) {
    replicas.emplace_back(scenarios::ReplicaContext{runtime, server, faults, files_, config},
                          scenarios::kApiServerDeployment, i, nullptr);
  }
  runtime.RunFor(1s);
}

void ApiServerFixture::AddServer(const std::string& name, const Json& changes) {
  Json object = kube::NewObject(model::kGameServers, {"default", name});
  object["metadata"]["uid"] = name;
  object["spec"]["template"] = Json::object();
  object["status"] = {{"state", "Ready"}, {"nodeName", "node"}, {"address", "10.0.0.1"}};
  object.Merge(changes);
  server.Restore(std::move(object), "test");
}

Json ApiServerFixture::Stored(const std::string& name) {
  return Must(server.Serve({.resource = model::kGameServers, .key = {"default", name}}, "test"));
}

kube::Reply ApiServerFixture::Call(kube::Request request) {
  std::optional<kube::Reply> reply;
  const Handle call = aggregator.Send(std::move(request),
                                      [&reply](kube::Reply given) { reply = std::move(given); });
  while (!reply) runtime.RunOnce(Time::max());
  return *reply;
}

http::Response ApiServerFixture::SendToReplica(const http::Request& request) {
  std::optional<http::Response> answer;
  const Handle call =
      Serve(request).Await(runtime, [&answer](http::Response given) { answer = std::move(given); });
  while (!answer) runtime.RunOnce(Time::max());
  return *answer;
}

Future<http::Response> ApiServerFixture::Serve(const http::Request& request) {
  scenarios::Replica& replica = replicas[runtime.Random() % replicas.size()];
  if (replica.controller() != nullptr) return replica.Serve(request);
  return http::Response{503};
}

}  // namespace scrim::tests
