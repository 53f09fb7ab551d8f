#include "kube/informer.h"

#include "model/node.h"
#include "tests/support/fake_api_fixture.h"
#include "tests/support/scripted_api.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using kube::EventType;
using testing::ElementsAre;

Json NodeAt(const std::string& name, const std::string& version) {
  return {{"metadata", {{"name", name}, {"resourceVersion", version}}}};
}

Json Page(const std::vector<Json>& items, const std::string& version,
          const std::string& next = "") {
  return {{"items", items}, {"metadata", {{"resourceVersion", version}, {"continue", next}}}};
}

class InformerTest : public testing::Test {
 protected:
  InformerTest() {
    changes_ = informer_.OnChange([this](const model::Node* before, const model::Node* after) {
      seen_.push_back(after == nullptr ? "-" + before->meta.key.name
                                       : (before == nullptr ? "+" : "~") + after->meta.key.name);
    });
  }

  void FailWith(int code) {
    api_.Reply(tl::unexpected(kube::Status{code}));
    sim_.runtime.RunFor(5s);
  }

  FakeApiFixture sim_;
  ScriptedApi api_;
  kube::Informer<model::Node> informer_{
      sim_.env(), api_, {{.resource = kube::kNodes}}, model::ReadNode};
  Strings seen_;
  Handle changes_;
};

TEST_F(InformerTest, ShowsNothingUntilTheLastPage) {
  api_.Reply(Page({NodeAt("a", "1")}, "5", "more"));
  EXPECT_FALSE(informer_.synced());
  EXPECT_THAT(seen_, testing::IsEmpty());
  EXPECT_EQ(api_.requests.back().continue_token, "more");
  api_.Reply(Page({NodeAt("b", "2")}, "5"));
  EXPECT_TRUE(informer_.synced());
  EXPECT_THAT(seen_, ElementsAre("+a", "+b"));
  EXPECT_EQ(api_.watches.back().resource_version, "5");
}

TEST_F(InformerTest, ExpiredContinueTokenDropsThePartialList) {
  api_.Reply(Page({NodeAt("ghost", "1")}, "5", "more"));
  FailWith(410);
  EXPECT_EQ(api_.requests.back().continue_token, "");
  api_.Reply(Page({NodeAt("b", "2")}, "9"));
  EXPECT_THAT(seen_, ElementsAre("+b"));
}

TEST_F(InformerTest, BookmarkMovesOnlyTheResumePoint) {
  api_.Reply(Page({NodeAt("a", "1")}, "5"));
  api_.Emit(EventType::kBookmark,
            Yaml("{metadata: {resourceVersion: '8', name: null}, spec: null}"));
  api_.EndWatch(std::nullopt);
  sim_.runtime.RunFor(5s);
  EXPECT_EQ(api_.watches.back().resource_version, "8");
  EXPECT_EQ(api_.requests.size(), 1);
  EXPECT_THAT(seen_, ElementsAre("+a"));
}

TEST_F(InformerTest, GoneCausesARelistThatRevealsDeletions) {
  api_.Reply(Page({NodeAt("a", "1"), NodeAt("b", "2"), NodeAt("c", "3")}, "5"));
  seen_.clear();
  api_.EndWatch(kube::Status{410});
  sim_.runtime.RunFor(5s);
  EXPECT_EQ(api_.watches.size(), 1);
  api_.Reply(Page({NodeAt("b", "2"), NodeAt("c", "7")}, "9"));
  EXPECT_THAT(seen_, ElementsAre("~c", "-a"));
  EXPECT_EQ(api_.watches.back().resource_version, "9");
}

TEST_F(InformerTest, EventsUpToALearntVersionChangeNothing) {
  api_.Reply(Page({NodeAt("a", "1")}, "5"));
  informer_.AcceptWriteReply(NodeAt("a", "7"));
  api_.Emit(EventType::kModified, Yaml("{metadata: {name: a, resourceVersion: '6', labels: 3}}"));
  api_.Emit(EventType::kModified, NodeAt("a", "7"));
  EXPECT_THAT(seen_, ElementsAre("+a", "~a"));
  api_.Emit(EventType::kModified, NodeAt("a", "8"));
  EXPECT_THAT(seen_, ElementsAre("+a", "~a", "~a"));
}

TEST_F(InformerTest, UnreadableObjectIsDroppedAndLogged) {
  api_.Reply(Page({NodeAt("a", "1")}, "5"));
  api_.Emit(EventType::kModified, Yaml("{metadata: {name: a, resourceVersion: '6', labels: 3}}"));
  EXPECT_THAT(seen_, ElementsAre("+a", "-a"));
  EXPECT_THAT(sim_.log, testing::HasSubstr("Node a is ignored: metadata.labels"));
}

TEST(Informer, PagesThroughALargeCollectionThatKeepsChanging) {
  FakeApiFixture sim;
  for (int i = 0; i < 1200; ++i)
    sim.Put(kube::NewObject(kube::kNodes, {.name = fmt::format("n{}", i)}));
  const kube::Informer<model::Node> informer(sim.env(), sim.api, {{.resource = kube::kNodes}},
                                             model::ReadNode);
  for (int i = 0; i < 100; ++i) {
    sim.Remove(kube::kNodes, {.name = fmt::format("n{}", i * 12)});
    sim.runtime.RunFor(2ms);
  }
  sim.runtime.RunFor(1s);
  EXPECT_EQ(informer.objects().size(), 1100);
}

}  // namespace
}  // namespace scrim::tests
