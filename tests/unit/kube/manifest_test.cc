#include "kube/manifest.h"

#include "fakes/runtime/memory_files.h"
#include "kube/meta.h"
#include "kube/patch.h"
#include "kube/selector.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

std::string ObjectsIn(const std::string& text) {
  fakes::MemoryFiles files({{"f", text}});
  Strings objects;
  const Result<void> read = kube::ReadManifests(files, "f", [&](const Document& document) {
    objects.push_back(fmt::format("{}/{}@{}", StringAt(document.json, {"kind"}),
                                  kube::KeyOf(document.json).name, document.PositionOf({}).line));
    return Result<void>();
  });
  return read ? Join(objects, " ") : read.error().message;
}

TEST(Manifests, ListsOfEveryShapeAreFlattened) {
  EXPECT_EQ(ObjectsIn(R"(apiVersion: v1
items:
- {apiVersion: v1, kind: Pod, metadata: {name: a}}
- {apiVersion: v1, kind: NodeList, items: []}
- apiVersion: v1
  kind: NodeList
  items: [{metadata: {name: b}}]
kind: List
---
items: [{metadata: {name: c}}]
kind: ServiceList
apiVersion: v1
---
{apiVersion: v1, kind: List, items: null}
---
- {apiVersion: example.com/v1, kind: AllowList, metadata: {name: d}}
)"),
            "Pod/a@3 Node/b@7 Service/c@10 AllowList/d@16");
}

TEST(Manifests, WhatIsNoObjectIsRefused) {
  EXPECT_EQ(ObjectsIn("apiVersion: v2\nkind: Service"),
            "f:1:1: apiVersion: a Service is v1, not \"v2\"");
  for (const std::string kind : {"service", "Services", "Endpoint"}) {
    EXPECT_THAT(ObjectsIn("apiVersion: v1\nkind: " + kind),
                testing::StartsWith("f:2:1: unknown kind"));
  }
  EXPECT_EQ(ObjectsIn("\nhello"), "f:2:1: expected a Kubernetes object, not this string");
  EXPECT_EQ(ObjectsIn("apiVersion: v1\nmetadata: {name: a}"),
            "f:1:1: a Kubernetes object needs \"kind\"");
  EXPECT_EQ(ObjectsIn("apiVersion: v1\nkind: Pod\nmetadata: {}"),
            "f:3:1: this Pod needs metadata.name");
}

TEST(Selector, FollowsKubectl) {
  const StringMap labels{{"app", "shop"}, {"example.com/tier", "3"}, {"empty", ""}};
  for (const char* text : {"", "app=shop", "app == shop", "app!=blog", "nope!=x", "app", "!nope",
                           "empty=", "app in (a, shop)", "nope notin (a),app", "example.com/tier>2",
                           "example.com/tier < 4"}) {
    EXPECT_TRUE(Must(kube::Selector::Parse(text)).Matches(labels)) << text;
  }
  for (const char* text : {"app=blog", "app!=shop", "!app", "nope", "nope=", "app notin (shop)",
                           "app=shop,nope", "app>1"}) {
    EXPECT_FALSE(Must(kube::Selector::Parse(text)).Matches(labels)) << text;
  }
  for (const char* text :
       {"=x", "a=b,", "a in b", "a in (b", "a b", "a=b c", "a>b", "!a=b", "app: shop"}) {
    EXPECT_THAT(ErrorOf(kube::Selector::Parse(text)), testing::StartsWith("bad selector")) << text;
  }
}

TEST(ThreeWayPatch, RemovesOnlyWhatTheLastApplySet) {
  const Json patch =
      kube::ThreeWayPatch(Yaml("{a: 1, labels: {mine: x}, kept: 1}"), Yaml("{kept: 2}"));
  EXPECT_EQ(kube::ApplyMergePatch(Yaml("{a: 1, labels: {mine: x, theirs: z}, kept: 1, status: up}"),
                                  patch),
            Yaml("{kept: 2, status: up}"));
  const Json inner = kube::ThreeWayPatch(Yaml("{labels: {mine: x}}"), Yaml("{labels: {}}"));
  EXPECT_EQ(kube::ApplyMergePatch(Yaml("{labels: {mine: x, theirs: z}}"), inner),
            Yaml("{labels: {theirs: z}}"));
}

}  // namespace
}  // namespace scrim::tests
