#include "contract.h"

namespace scrim::tests {
namespace {

int GenerationOf(const kube::Reply& reply) {
  return Must(reply)["metadata"]["generation"].number<int>();
}

TEST_F(Contract, StaleVersionConflictsAndChangesNothing) {
  Json stale = Create(kWidgets, "w", "spec: {n1: 1}");
  const Json current = Must(Patch(kWidgets, "w", "spec: {n1: 2}"));
  stale["spec"]["n1"] = stale["status"]["n1"] = 3;
  EXPECT_EQ(Code(Update(kWidgets, stale)), 409);
  EXPECT_EQ(Code(Update(kWidgets, stale, "status")), 409);
  EXPECT_EQ(Code(Patch(kWidgets, "w", Dump(stale))), 409);
  EXPECT_EQ(Code(Patch(kWidgets, "w",
                       "[{op: replace, path: /metadata/resourceVersion, value: '" +
                           kube::VersionOf(stale) + "'}]")),
            409);
  EXPECT_EQ(Code(Delete(kWidgets, "w",
                        "preconditions: {resourceVersion: '" + kube::VersionOf(stale) + "'}")),
            409);
  EXPECT_EQ(Code(Delete(kWidgets, "w", "preconditions: {uid: other}")), 409);
  EXPECT_EQ(Must(Get(kWidgets, "w")), current);
}

TEST_F(Contract, OnlyABuiltInKindMayBeUpdatedWithoutAVersion) {
  Create(kWidgets, "w");
  Create(kConfigMaps, "c");
  EXPECT_EQ(Code(Update(kWidgets, kube::NewObject(kWidgets, {ns_, "w"}))), 422);
  EXPECT_EQ(Code(Update(kConfigMaps, kube::NewObject(kConfigMaps, {ns_, "c"}))), 200);
}

TEST_F(Contract, WriteThatChangesNothingKeepsTheVersionAndSendsNoEvent) {
  const Json widget = Create(kWidgets, "w", "spec: {a: 1}");
  Watch(kWidgets, kube::VersionOf(widget));
  EXPECT_EQ(kube::VersionOf(Must(Update(kWidgets, widget))), kube::VersionOf(widget));
  EXPECT_EQ(kube::VersionOf(Must(Patch(kWidgets, "w", "{spec: {a: 1}, metadata: {labels: {}}}"))),
            kube::VersionOf(widget));
  Create(kWidgets, "marker");
  EXPECT_EQ(Next(), "ADDED marker");
}

TEST_F(Contract, StatusSubresourceSplitsTheObjectInTwo) {
  EXPECT_FALSE(Create(kWidgets, "w", "{spec: {a: 1}, status: {b: 1}}").contains("status"));
  EXPECT_FALSE(Must(Patch(kWidgets, "w", "status: {b: 2}")).contains("status"));
  const Json widget = Must(
      Patch(kWidgets, "w", "{spec: {a: 9}, status: {b: 3}, metadata: {labels: {l: x}}}", "status"));
  EXPECT_EQ(widget["spec"]["a"], 1);
  EXPECT_EQ(widget["status"]["b"], 3);
  EXPECT_EQ(kube::LabelsOf(widget), StringMap());
}

TEST_F(Contract, WithoutTheSubresourceStatusIsAnOrdinaryField) {
  EXPECT_EQ(Create(kGadgets, "g", "status: {b: 1}")["status"]["b"], 1);
  EXPECT_EQ(GenerationOf(Patch(kGadgets, "g", "status: {b: 2}")), 2);
  EXPECT_EQ(Code(Patch(kGadgets, "g", "status: {b: 3}", "status")), 404);
}

TEST_F(Contract, ServiceTakesMetadataThroughItsStatus) {
  Create(kube::kServices, "s", "spec: {ports: [{port: 80}]}");
  EXPECT_EQ(
      kube::LabelsOf(Must(Patch(kube::kServices, "s", "metadata: {labels: {l: x}}", "status"))),
      (StringMap{{"l", "x"}}));
}

TEST_F(Contract, GenerationCountsChangesOutsideMetadataAndStatus) {
  EXPECT_EQ(GenerationOf(
                TryCreate(kWidgets, "w", "metadata: {generation: 7, finalizers: [a.example/f]}")),
            1);
  EXPECT_EQ(GenerationOf(Patch(kWidgets, "w", "metadata: {labels: {a: b}}")), 1);
  EXPECT_EQ(GenerationOf(Patch(kWidgets, "w", "status: {a: 1}", "status")), 1);
  EXPECT_EQ(GenerationOf(Patch(kWidgets, "w", "other: 1")), 2);
  EXPECT_EQ(GenerationOf(Delete(kWidgets, "w")), 3);
}

TEST_F(Contract, JsonPatchAppliesWholeOrNotAtAll) {
  Create(kWidgets, "w", "spec: {list: [1], a: x}");
  EXPECT_EQ(
      Code(Patch(kWidgets, "w",
                 "[{op: add, path: /spec/list/-, value: 2}, {op: test, path: /spec/a, value: z}]")),
      422);
  EXPECT_EQ(Code(Patch(kWidgets, "w", "[{op: remove, path: /spec/missing}]")), 422);
  EXPECT_EQ(
      Must(Patch(kWidgets, "w",
                 "[{op: test, path: /spec/a, value: x}, {op: add, path: /spec/list/-, value: 3}]"))
          ["spec"],
      Yaml("{list: [1, 3], a: x}"));
}

TEST_F(Contract, MergePatchReplacesListsAndRemovesNulls) {
  Create(kWidgets, "w", "spec: {list: [1, 2], map: {a: 1, b: 2}}");
  EXPECT_EQ(Must(Patch(kWidgets, "w", "spec: {list: [3], map: {a: null, c: 3}}"))["spec"],
            Yaml("{list: [3], map: {b: 2, c: 3}}"));
  EXPECT_EQ(Code(Patch(kWidgets, "w", "metadata: {uid: other}")), 422);
  EXPECT_EQ(Code(Patch(kWidgets, "missing", "spec: {}")), 404);
}

TEST_F(Contract, CreationChecksNameAndNamespace) {
  Create(kConfigMaps, "c");
  EXPECT_EQ(TryCreate(kConfigMaps, "c").error().reason, "AlreadyExists");
  EXPECT_EQ(Code(TryCreate(kConfigMaps, "Not_A_Name")), 422);
  EXPECT_EQ(Code(TryCreate(kConfigMaps, "d", "metadata: {labels: {a: 'b c'}}")), 422);
  EXPECT_THAT(kube::KeyOf(Create(kConfigMaps, "", "metadata: {generateName: made-}")).name,
              testing::MatchesRegex("made-....."));
  EXPECT_EQ(Code(Send({kube::Verb::kCreate,
                       kConfigMaps,
                       {.ns = "nowhere"},
                       "",
                       kube::NewObject(kConfigMaps, {"nowhere", "c"})})),
            404);
}

TEST_F(Contract, ServicesAndSlicesAreDefaultedAndValidated) {
  const Json spec = Create(kube::kServices, "s", "spec: {ports: [{port: 80}]}")["spec"];
  EXPECT_EQ(spec["type"], "ClusterIP");
  EXPECT_EQ(spec["ports"], Yaml("[{port: 80, protocol: TCP, targetPort: 80}]"));
  for (const char* bad :
       {"spec: {}", "spec: {ports: [{port: 70000}]}", "spec: {ports: [{port: 1}, {port: 2}]}",
        "spec: {ports: [{name: a, port: 1}, {name: b, port: 1}]}",
        "spec: {type: ExternalName, externalName: A_b}"}) {
    EXPECT_EQ(Code(TryCreate(kube::kServices, "bad", bad)), 422) << bad;
  }
  EXPECT_EQ(Create(kube::kEndpointSlices, "e", "{addressType: IPv4, ports: [{port: 80}]}")["ports"],
            Yaml("[{name: '', port: 80, protocol: TCP}]"));
  for (const std::string address : {"127.0.0.1", "169.254.0.1", "fd00::1", "a.example"}) {
    EXPECT_EQ(Code(TryCreate(kube::kEndpointSlices, "bad",
                             "{addressType: IPv4, endpoints: [{addresses: ['" + address + "']}]}")),
              422)
        << address;
  }
}

}  // namespace
}  // namespace scrim::tests
