// Problems that users of Agones's SDK server have reported in public, each with its link.

#include "agones/beta.pb.h"
#include "tests/support/sidecar_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

class SidecarReport : public testing::Test, protected SidecarFixture {
 protected:
  SidecarReport() { Start(); }

  Json StoredGuests() {
    runtime.RunFor(1s);
    return Stored()["status"]["lists"]["guests"];
  }
};

// https://github.com/agones-dev/agones/issues/4188
TEST_F(SidecarReport, ShutdownJustBeforeSigtermIsWritten) {
  AllocateElsewhere();
  Call("PUT /metadata/label", R"({"key":"winner","value":"ann"})");
  Call("POST /shutdown");
  sidecar_process->Terminate();
  runtime.RunFor(200ms);
  EXPECT_EQ(ExitStatus(), "exited");
  EXPECT_EQ(StoredState(), "Shutdown");
  EXPECT_EQ(Stored()["metadata"]["labels"]["agones.dev/sdk-winner"], "ann");
}

// https://github.com/agones-dev/agones/issues/4680
TEST_F(SidecarReport, AnyListTakesAnyCapacityUpTo1000AsNodeSendsIt) {
  for (const int capacity : {1000, 0}) {
    agones::dev::sdk::beta::UpdateListRequest request;
    request.mutable_list()->set_name("guests");
    request.mutable_list()->set_capacity(capacity);
    request.mutable_update_mask();
    Must(ports.Grpc(9357)
             ->Serve("/agones.dev.sdk.beta.SDK/UpdateList", request.SerializeAsString(), {})
             .TakeIfReady()
             .value());
    EXPECT_EQ(StoredGuests()["capacity"], capacity);
  }
}

// https://github.com/agones-dev/agones/issues/4275
TEST_F(SidecarReport, AddAndRemoveAnswerWithTheListAfterwards) {
  const auto values = [this](const std::string& verb, const std::string& value) {
    return Call("POST /v1beta1/lists/guests:" + verb, Dump({{"value", value}})).body["values"];
  };
  EXPECT_EQ(values("addValue", "bo"), Yaml("[ann, bo]"));
  EXPECT_EQ(values("addValue", "cy"), Yaml("[ann, bo, cy]"));
  EXPECT_EQ(values("removeValue", "bo"), Yaml("[ann, cy]"));
  EXPECT_EQ(StoredGuests()["values"], Yaml("[ann, cy]"));
}

// https://github.com/agones-dev/agones/issues/4220
TEST_F(SidecarReport, CounterPatchAnswersAsAGetDoes) {
  const Json reply = Call("PATCH /v1beta1/counters/rooms", R"({"countDiff":2})").body;
  EXPECT_EQ(reply, Yaml("{name: rooms, count: '3', capacity: '10'}"));
  EXPECT_EQ(reply, Call("GET /v1beta1/counters/rooms").body);
}

// https://github.com/agones-dev/agones/issues/3870
TEST_F(SidecarReport, RestListUpdateIsStored) {
  Call("PATCH /v1beta1/lists/guests", R"({"values":["bo","ann"]})");
  EXPECT_EQ(Call("GET /v1beta1/lists/guests").body["values"], Yaml("[bo, ann]"));
  EXPECT_EQ(StoredGuests(), Yaml("{capacity: 5, values: [bo, ann]}"));
}

// https://github.com/agones-dev/agones/pull/4386
TEST_F(SidecarReport, LabelThatIsInvalidOncePrefixedIsRefusedAndBlocksNothing) {
  const auto set = [this](const std::string& key, const std::string& value) {
    return Call("PUT /metadata/label", Dump({{"key", key}, {"value", value}}));
  };
  for (const std::string& key : Strings{"a/b", std::string(60, 'k'), "", "a b"})
    EXPECT_EQ(set(key, "v").body["code"], 3) << key;
  EXPECT_EQ(set("k", "not valid").status, 400);
  EXPECT_EQ(set(std::string(59, 'k'), "v").status, 200);
  runtime.RunFor(1s);
  EXPECT_EQ(Stored()["metadata"]["labels"].size(), 1);
}

// https://github.com/agones-dev/agones/issues/3640
TEST_F(SidecarReport, WatchesThatComeAndGoStarveNoLiveOne) {
  const auto live = Watch();
  for (int i = 0; i < 600; ++i) {
    std::shared_ptr<MessageStream> passing = Watch();
    passing->OnReadable([&passing] { passing = nullptr; });
    AllocateElsewhere();
    runtime.RunFor(50ms);
    ASSERT_EQ(passing, nullptr);
  }
  EXPECT_EQ(ReadQueuedServers(*live).size(), 601);
}

// https://github.com/agones-dev/agones/issues/1703
TEST_F(SidecarReport, WatchStartsWithTheCurrentStateAndMissesNoLaterOne) {
  AllocateElsewhere();
  runtime.RunFor(1s);
  const auto watch = Watch();
  PatchStored("status: {state: Ready}");
  PatchStored("status: {state: Shutdown}");
  runtime.RunFor(1s);
  Strings states;
  for (const Json& event : ReadQueuedServers(*watch))
    states.push_back(StringAt(event, {"status", "state"}));
  EXPECT_THAT(states, testing::ElementsAre("Allocated", "Ready", "Shutdown"));
}

// https://github.com/agones-dev/agones/issues/2966
TEST_F(SidecarReport, NoFailureIsCountedBeforeTheFirstProbe) {
  runtime.RunFor(10min);
  EXPECT_EQ(StoredState(), "Scheduled");
  EXPECT_EQ(Probe(), 200);
  runtime.RunFor(1900ms);
  EXPECT_EQ(Probe(), 200);
  runtime.RunFor(200ms);
  EXPECT_EQ(Probe(), 500);
}

// https://github.com/agones-dev/agones/issues/3159
TEST_F(SidecarReport, NativeSidecarWithNothingPendingExitsAtOnce) {
  Call("POST /ready");
  runtime.RunFor(1s);
  sidecar_process->Terminate();
  EXPECT_EQ(ExitStatus(), "exited");
}

// https://github.com/agones-dev/agones/issues/2880
TEST_F(SidecarReport, LocalFileGivesTheInitialPlayerCapacity) {
  Must(files.Write("gs.yaml", "spec: {players: {initialCapacity: 10}}"));
  Start({"--local", "--file=gs.yaml", "--feature-gates=PlayerTracking=true"});
  EXPECT_EQ(Call("POST /alpha/player/connect", R"({"playerID":"a"})").body["bool"], true);
}

// https://github.com/agones-dev/agones/issues/4568 needs a real process: see sidecar_load_test.py
// in tests/e2e.

}  // namespace
}  // namespace scrim::tests
