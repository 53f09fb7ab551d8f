#include "scenarios/fuzz/workloads.h"

namespace scrim::scenarios {
namespace {

std::string RandomServiceName(Random& random) {
  return random.OneOf({"web", "web", "chat", "stats"});
}

std::string ServiceObject(Random& random, const std::string& name) {
  const std::string source = random.OneOf(
      {"selector: {app: " + name + "}", "selector: {app: " + name + "}", "selector: {app: web}",
       "type: ClusterIP", "type: ExternalName, externalName: partner.example"});
  return FillTemplate(
      "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {%s, ports: %s}}",
      {name, source,
       random.OneOf({"[{name: http, port: 80}]",
                     "[{name: http, port: 80}, {name: admin, port: 81}]",
                     "[{name: admin, port: 81, appProtocol: grpc}]",
                     "[{name: http, port: 80, protocol: UDP}]"})});
}

std::string DeploymentObject(Random& random, const std::string& name) {
  return FillTemplate(
      "{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: %s, "
      "selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %s}}, "
      "spec: {containers: [{name: app, image: %s}]}}}}",
      {name, std::to_string(random.Below(4)), name, name, random.OneOf({"old", "new"})});
}

std::string SliceObject(Random& random) {
  Strings endpoints;
  for (int left = random.Below(4); left > 0; --left) {
    endpoints.push_back(
        FillTemplate("{addresses: [10.9.0.%s], nodeName: node-%s, conditions: {ready: %s}}",
                     {std::to_string(random.Between(1, 5)), std::to_string(random.Between(1, 3)),
                      random.OneOf({"true", "true", "false"})}));
  }
  return FillTemplate(
      "{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: %s, labels: "
      "{kubernetes.io/service-name: %s}}, addressType: IPv4, ports: [{name: http, port: 8080}], "
      "endpoints: [%s]}",
      {random.OneOf({"east", "west"}), random.OneOf({"chat", "stats"}), Join(endpoints)});
}

std::string FirstServiceStep(Random& random) {
  return FillTemplate("apply: [%s, %s, %s]",
                      {ServiceObject(random, "web"), DeploymentObject(random, "web"),
                       ServiceObject(random, "chat")});
}

std::string NextServiceStep(Random& random) {
  const std::string name = RandomServiceName(random);
  const int choice = random.Below(20);
  if (choice < 6) return "apply: " + ServiceObject(random, name);
  if (choice < 9) return "apply: " + DeploymentObject(random, name);
  if (choice < 12) return "apply: " + SliceObject(random);
  if (choice < 15) return FillTemplate("delete: {ref: service/%s}", {name});
  if (choice < 17)
    return FillTemplate(
        "delete: {ref: %s}",
        {random.OneOf({"deployment/" + name, "endpointslice/east", "endpointslice/west"})});
  return FillTemplate(
      "patch: {ref: service/%s, merge: {metadata: {annotations: {kuscia.secretflow/%s}}}}",
      {name, random.OneOf({"protocol: GRPC", "protocol: HTTP2", "protocol: null",
                           "access-domain: alice", "access-domain: null"})});
}

}  // namespace

Workload ServiceWorkload() { return {FirstServiceStep, NextServiceStep, {"services", "nodes"}}; }

}  // namespace scrim::scenarios
