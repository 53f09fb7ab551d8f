#include "fleet/admission.h"
#include "gameserver/defaults.h"
#include "gameserver/validation.h"
#include "kube/patch.h"
#include "model/fleet.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::ElementsAre;

/// The types and fields of a refusal's causes, which programs that were written for Agones read.
class Causes : public testing::Test {
 protected:
  static Strings Of(const kube::Violations& violations) {
    const kube::Status status = kube::InvalidObject(model::kFleets, "duel", violations);
    Strings causes;
    for (const Json& cause : status.details["causes"].elements())
      causes.push_back(cause["reason"].text() + " " + cause["field"].text());
    return causes;
  }

  static Json Server(const std::string& patch) {
    Json server = Yaml(
        "{metadata: {name: duel}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}");
    return kube::ApplyMergePatch(server, Yaml(patch));
  }

  static Json Fleet(const std::string& patch) {
    Json fleet = Yaml("{metadata: {name: duel}}");
    fleet["spec"]["template"] = Server("{metadata: null}");
    return kube::ApplyMergePatch(fleet, Yaml(patch));
  }

  Strings OfServer(const std::string& patch) const {
    Json server = Server(patch);
    gameserver::ApplyDefaults(settings_.gates, server);
    return Of(gameserver::Validate(server, settings_, product_));
  }

  gameserver::GameServerSettings settings_;
  const gameserver::CloudProduct& product_ = *Must(gameserver::FindProduct("generic"))->product;
  fleet::FleetValidator fleets_{settings_, product_};
};

TEST_F(Causes, MessageNamesTheKindWithItsGroup) {
  EXPECT_EQ(kube::InvalidObject(model::kFleets, "duel", {{"spec", "is odd"}}).message,
            R"(Fleet.agones.dev "duel" is invalid: spec: is odd)");
  EXPECT_EQ(kube::InvalidObject(kube::kPods, "duel", {{"", "odd"}}).message,
            R"(Pod "duel" is invalid: odd)");
}

TEST_F(Causes, LongNameComesFirst) {
  const std::string name = "metadata: {name: " + std::string(64, 'a') + "}";
  EXPECT_THAT(OfServer("{" + name + "}"), ElementsAre("FieldValueTooLong metadata.name"));
  EXPECT_THAT(
      Of(fleets_.CheckFleet(Fleet("{" + name + ", spec: {template: {spec: {players: {}}}}}"), {})),
      ElementsAre("FieldValueTooLong metadata.name",
                  "FieldValueForbidden spec.template.spec.players"));
}

TEST_F(Causes, UnnamedGameContainerIsRequiredAndInvalid) {
  EXPECT_THAT(OfServer("spec: {template: {spec: {containers: [{name: a}, {name: b}]}}}"),
              ElementsAre("FieldValueRequired spec.container", "FieldValueInvalid spec.container"));
}

TEST_F(Causes, PortsAreRequiredOrForbidden) {
  EXPECT_THAT(
      OfServer("spec: {ports: [{hostPort: 1}, {portPolicy: Passthrough, containerPort: 1}]}"),
      ElementsAre("FieldValueRequired spec.ports[0].containerPort",
                  "FieldValueForbidden spec.ports[0].hostPort",
                  "FieldValueRequired spec.ports[1].containerPort"));
  EXPECT_THAT(
      OfServer("{metadata: {annotations: {agones.dev/dev-address: here}}, spec: {ports: [{}]}}"),
      ElementsAre("FieldValueInvalid metadata.annotations.agones.dev/dev-address",
                  "FieldValueRequired spec.ports[0].hostPort",
                  "FieldValueRequired spec.ports[0].portPolicy"));
}

TEST_F(Causes, RequestAboveItsLimitBlamesTheRequests) {
  const std::string resources = "FieldValueInvalid spec.template.spec.containers[0].resources.";
  EXPECT_THAT(
      OfServer("spec: {template: {spec: {containers: [{name: a, resources: "
               "{limits: {cpu: -2}, requests: {cpu: -1}}}]}}}"),
      ElementsAre(resources + "limits[cpu]", resources + "requests[cpu]", resources + "requests"));
}

TEST_F(Causes, UpdateMayNotRemoveTheStrategy) {
  const Json with = Fleet("spec: {strategy: {type: Recreate}}");
  const Json without = Fleet("spec: {replicas: 2}");
  EXPECT_THAT(Of(fleets_.CheckFleet(without, with)),
              ElementsAre("FieldValueNotSupported spec.strategy.type"));
  EXPECT_THAT(Of(fleets_.CheckFleet(without, Fleet("spec: {replicas: 1}"))), ElementsAre());
  EXPECT_THAT(Of(fleets_.CheckFleet(with, without)), ElementsAre());
}

}  // namespace
}  // namespace scrim::tests
