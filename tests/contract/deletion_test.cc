#include "contract.h"

namespace scrim::tests {
namespace {

std::string OwnedBy(const std::vector<Json>& owners, const std::string& finalizers = "[]") {
  Json object = Yaml("metadata: {finalizers: " + finalizers + "}");
  for (const Json& owner : owners) {
    Json reference = kube::OwnerReference(kConfigMaps, {kube::KeyOf(owner), kube::UidOf(owner)});
    reference.erase("controller");
    object["metadata"]["ownerReferences"].push_back(reference);
  }
  return Dump(object);
}

TEST_F(Contract, FinalizerHoldsADeletionUntilItIsRemoved) {
  const Json widget = Create(kWidgets, "w", "metadata: {finalizers: [a.example/f]}");
  Watch(kWidgets, kube::VersionOf(widget));
  EXPECT_EQ(Code(Patch(kWidgets, "w", "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}")),
            422);
  Must(Delete(kWidgets, "w"));
  Must(Delete(kWidgets, "w"));
  EXPECT_TRUE(kube::IsDeleting(Must(Patch(kWidgets, "w", "metadata: {deletionTimestamp: null}"))));
  EXPECT_EQ(Code(Patch(kWidgets, "w", "metadata: {finalizers: [a.example/f, a.example/new]}")),
            422);
  Must(Patch(kWidgets, "w", "metadata: {finalizers: null}"));
  EXPECT_EQ(Code(Get(kWidgets, "w")), 404);
  EXPECT_EQ(Next(), "MODIFIED w");
  EXPECT_EQ(Next(), "DELETED w");
}

TEST_F(Contract, PodOnANodeStaysForItsGracePeriod) {
  // A real cluster takes no Pod until the namespace has its ServiceAccount.
  ASSERT_TRUE(Eventually([&] {
    return TryCreate(kube::kPods, "bound",
                     "spec: {nodeName: far, containers: [{name: c, image: i}]}")
        .has_value();
  }));
  Create(kube::kPods, "unbound", "spec: {schedulerName: none, containers: [{name: c, image: i}]}");
  Must(Delete(kube::kPods, "unbound"));
  EXPECT_EQ(Code(Get(kube::kPods, "unbound")), 404);
  Must(Delete(kube::kPods, "bound"));
  EXPECT_EQ(Must(Get(kube::kPods, "bound"))["metadata"]["deletionGracePeriodSeconds"], 30);
  Must(Delete(kube::kPods, "bound", "gracePeriodSeconds: 0"));
  EXPECT_EQ(Code(Get(kube::kPods, "bound")), 404);
}

TEST_F(Contract, ObjectGoesWithItsLastOwner) {
  const Json a = Create(kConfigMaps, "a");
  const Json b = Create(kConfigMaps, "b");
  Create(kConfigMaps, "grandchild", OwnedBy({Create(kConfigMaps, "child", OwnedBy({a, b}))}));
  Must(Delete(kConfigMaps, "a"));
  EXPECT_TRUE(
      Eventually([&] { return kube::OwnersOf(Must(Get(kConfigMaps, "child"))).size() == 1; }));
  Must(Delete(kConfigMaps, "b"));
  EXPECT_TRUE(Eventually([&] { return Code(Get(kConfigMaps, "grandchild")) == 404; }));
}

TEST_F(Contract, OrphanedDependentStays) {
  Create(kConfigMaps, "child", OwnedBy({Create(kConfigMaps, "owner")}));
  AwaitCollector();
  Must(Delete(kConfigMaps, "owner", "propagationPolicy: Orphan"));
  EXPECT_TRUE(Eventually([&] { return Code(Get(kConfigMaps, "owner")) == 404; }));
  EXPECT_EQ(kube::OwnersOf(Must(Get(kConfigMaps, "child"))).size(), 0);
}

TEST_F(Contract, ForegroundDeletionWaitsForDependents) {
  Create(kConfigMaps, "child", OwnedBy({Create(kConfigMaps, "owner")}, "[a.example/f]"));
  AwaitCollector();
  Must(Delete(kConfigMaps, "owner", "propagationPolicy: Foreground"));
  EXPECT_TRUE(Eventually([&] { return kube::IsDeleting(Must(Get(kConfigMaps, "child"))); }));
  EXPECT_EQ(Code(Get(kConfigMaps, "owner")), 200);
  Must(Patch(kConfigMaps, "child", "metadata: {finalizers: null}"));
  EXPECT_TRUE(Eventually([&] { return Code(Get(kConfigMaps, "owner")) == 404; }));
}

TEST_F(Contract, DeletedNamespaceTakesNothingNewAndEmptiesItself) {
  Create(kConfigMaps, "held", "metadata: {finalizers: [a.example/f]}");
  EXPECT_EQ(Must(Delete(kube::kNamespaces, ns_))["status"]["phase"], "Terminating");
  EXPECT_TRUE(Eventually([&] { return kube::IsDeleting(Must(Get(kConfigMaps, "held"))); }));
  EXPECT_EQ(Code(TryCreate(kConfigMaps, "late")), 403);
  Must(Patch(kConfigMaps, "held", "metadata: {finalizers: null}"));
  EXPECT_TRUE(Eventually([&] { return Code(Get(kube::kNamespaces, ns_)) == 404; }));
}

}  // namespace
}  // namespace scrim::tests
