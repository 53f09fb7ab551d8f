#include "fakes/kube/statuses.h"
#include "tests/support/sidecar_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Records the requests, and rejects any that contains one word, like an admission policy.
class RejectingApi final : public kube::Api {
 public:
  explicit RejectingApi(FakeApiFixture& sim) : sim_(sim) {}

  Handle Send(kube::Request request, ReplyCallback done) override {
    if (request.resource.Is(model::kGameServers)) verbs.push_back(request.verb);
    if (request.verb == kube::Verb::kList) fields = request.selectors.fields;
    if (Dump(request.body).find(banned) == std::string::npos)
      return sim_.api.Send(std::move(request), std::move(done));
    return sim_.runtime.After(1ms, [done] { done(fakes::BadRequest("the policy says no")); });
  }

  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    return sim_.api.Watch(std::move(request), std::move(callbacks));
  }

  std::string banned = "banned";
  std::vector<kube::Verb> verbs;
  std::string fields;

 private:
  FakeApiFixture& sim_;
};

class ClusterMode : public testing::Test, protected SidecarFixture {
 protected:
  ClusterMode() {
    sidecar_api = &rejecting_;
    Start();
  }

  ~ClusterMode() override { sidecar.reset(); }

  void Increment() {
    ASSERT_EQ(Call("PATCH /v1beta1/counters/rooms", R"({"countDiff":1})").status, 200);
  }
  Json Count() { return Stored()["status"]["counters"]["rooms"]["count"]; }

  Strings EventReasons() {
    Strings reasons;
    for (const auto& [key, event] : server.store().All(kube::kEvents))
      reasons.push_back(StringAt(event, {"reason"}));
    std::ranges::sort(reasons);
    return reasons;
  }

  RejectingApi rejecting_{*this};
};

TEST_F(ClusterMode, CallsAreGatheredIntoOnePatch) {
  for (int i = 0; i < 5; ++i) Increment();
  Call("PUT /metadata/label", R"({"key":"map","value":"dust"})");
  Call("POST /ready");
  EXPECT_EQ(Call("GET /v1beta1/counters/rooms").body["count"], "6");
  EXPECT_EQ(Call("GET /gameserver").body["status"]["counters"]["rooms"]["count"], "1");
  runtime.RunFor(1s);
  EXPECT_THAT(rejecting_.verbs, ElementsAre(kube::Verb::kList, kube::Verb::kJsonPatch));
  EXPECT_EQ(rejecting_.fields, "metadata.name=duel");
  EXPECT_EQ(StoredState(), "RequestReady");
  EXPECT_EQ(Count(), 6);
  EXPECT_THAT(EventReasons(), ElementsAre("RequestReady", "UpdateCounter"));
  Json meta = Call("GET /gameserver").body["object_meta"];
  EXPECT_EQ(meta["labels"], Yaml("agones.dev/sdk-map: dust"));
  EXPECT_EQ(meta["annotations"], Json::object());
}

TEST_F(ClusterMode, RepeatedLabelChangesNothingAndCounterEventsAreRationed) {
  for (int i = 0; i < 3; ++i) {
    Call("PUT /metadata/label", R"({"key":"map","value":"dust"})");
    runtime.RunFor(1s);
  }
  EXPECT_EQ(writes, 1);
  for (int i = 0; i < 100; ++i) {
    Call("PATCH /v1beta1/counters/rooms", Dump({{"count", i % 2}}));
    runtime.RunFor(1s);
  }
  EXPECT_EQ(EventReasons().size(), 25);
}

TEST_F(ClusterMode, RetryAfterALostReplyCountsOnceEvenThroughARelist) {
  SetFault(faults.losing_replies, 1);
  SetFault(faults.stalled[model::kGameServers.Name()], 1);
  Increment();
  runtime.RunFor(700ms);
  ASSERT_EQ(Count(), 2);
  PatchStored("status: {counters: {rooms: {count: 5}}}");
  SetFault(faults.losing_replies, 0);
  runtime.RunFor(1min);
  EXPECT_EQ(Count(), 5);
  EXPECT_EQ(Call("GET /v1beta1/counters/rooms").body["count"], "5");
}

TEST_F(ClusterMode, PendingReadyOrReserveNeverOverwritesAnAllocation) {
  for (const char* call : {"POST /ready", "POST /reserve"}) {
    Call(call);
    AllocateElsewhere();  // In the second round, the game knows of an earlier allocation.
    runtime.RunFor(5s);
    EXPECT_EQ(StoredState(), "Allocated") << call;
  }
  Call("POST /ready");
  runtime.RunFor(1s);
  EXPECT_EQ(StoredState(), "RequestReady");
}

TEST_F(ClusterMode, ReadyGivesUpTheGamesOwnAllocationThoughItsReplyWasLost) {
  SetFault(faults.losing_replies, 1);
  SetFault(faults.stalled[model::kGameServers.Name()], 1);
  Call("POST /allocate");
  runtime.RunFor(600ms);
  ASSERT_EQ(StoredState(), "Allocated");
  EXPECT_TRUE(
      ParseTime(StringAt(Stored(), {"metadata", "annotations", "agones.dev/last-allocated"})));
  Call("POST /ready");
  SetFault(faults.losing_replies, 0);
  runtime.RunFor(10s);
  EXPECT_EQ(StoredState(), "RequestReady");
}

TEST_F(ClusterMode, ReadyNeverUndoesAShutdown) {
  Call("POST /shutdown");
  Call("POST /ready");
  runtime.RunFor(1s);
  EXPECT_EQ(StoredState(), "Shutdown");
  PatchStored("status: {state: Ready}");
  runtime.RunFor(1s);
  Call("POST /ready");
  PatchStored("status: {state: Shutdown}");
  runtime.RunFor(5s);
  EXPECT_EQ(StoredState(), "Shutdown");
}

TEST_F(ClusterMode, ReservationOutlastsARestartButNotAnAllocation) {
  Call("POST /reserve", R"({"seconds":60})");
  runtime.RunFor(30s);
  Start();
  runtime.RunFor(30s);
  EXPECT_EQ(StoredState(), "Reserved");
  runtime.RunFor(2s);
  EXPECT_EQ(StoredState(), "RequestReady");
  EXPECT_EQ(Stored()["status"]["reservedUntil"], nullptr);
  Call("POST /reserve", R"({"seconds":5})");
  runtime.RunFor(2s);
  AllocateElsewhere();
  runtime.RunFor(1min);
  EXPECT_EQ(StoredState(), "Allocated");
}

TEST_F(ClusterMode, ChangeThatTheApiRefusesHoldsUpNoOther) {
  Call("PUT /metadata/label", R"({"key":"a","value":"banned"})");
  Call("PUT /metadata/label", R"({"key":"b","value":"fine"})");
  Increment();
  Call("POST /shutdown");
  runtime.RunFor(1s);
  EXPECT_EQ(Stored()["metadata"]["labels"], Yaml("agones.dev/sdk-b: fine"));
  EXPECT_EQ(Count(), 2);
  EXPECT_EQ(StoredState(), "Shutdown");
  EXPECT_THAT(log, HasSubstr(R"(label "agones.dev/sdk-a" is dropped: the policy says no)"));
}

TEST_F(ClusterMode, RefusedStateHoldsUpNoChangeAndARefusedShutdownIsKept) {
  for (const auto& [state, call] :
       {std::pair("Reserved", "POST /reserve"), {"Shutdown", "POST /shutdown"}}) {
    rejecting_.banned = state;
    Call(call);
    runtime.RunFor(1s);
    Increment();
    runtime.RunFor(10s);
  }
  EXPECT_EQ(Count(), 3);
  EXPECT_EQ(StoredState(), "Scheduled");
  rejecting_.banned = "banned";
  runtime.RunFor(10s);
  EXPECT_EQ(StoredState(), "Shutdown");
}

TEST_F(ClusterMode, BatchThatIsRefusedAfterItsReplyWasLostCountsOnce) {
  SetFault(faults.losing_replies, 1);
  SetFault(faults.stalled[model::kGameServers.Name()], 1);
  Increment();
  Call("PUT /metadata/label", R"({"key":"map","value":"dust"})");
  runtime.RunFor(600ms);
  rejecting_.banned = "dust";
  SetFault(faults.losing_replies, 0);
  runtime.RunFor(1min);
  EXPECT_EQ(Count(), 2);
  EXPECT_EQ(writes, 1);
}

TEST_F(ClusterMode, CallThatComesTooLateToBeWrittenIsNotAcknowledged) {
  sidecar_process->Terminate();
  EXPECT_EQ(Call("POST /shutdown").status, 503);
  EXPECT_EQ(Call("PUT /metadata/label", R"({"key":"a"})").status, 503);
}

TEST_F(ClusterMode, PendingWritesAreLimitedButShutdownIsTaken) {
  SetFault(faults.down, 1);
  int accepted = 0;
  for (; accepted < 100; ++accepted) {
    const std::string value =
        Dump({{"value", std::to_string(accepted) + std::string(100'000, 'x')}});
    if (Call("POST /v1beta1/lists/guests:addValue", value).status == 429) break;
    Call("POST /v1beta1/lists/guests:removeValue", value);
  }
  EXPECT_EQ(accepted, 11);
  EXPECT_EQ(Call("POST /shutdown").status, 200);
  SetFault(faults.down, 0);
  runtime.RunFor(10s);
  EXPECT_EQ(StoredState(), "Shutdown");
}

TEST_F(ClusterMode, SilentGameTurnsUnhealthyForGood) {
  for (int i = 0; i < 10; ++i, runtime.RunFor(900ms)) {
    Call("POST /health", "{}");
    EXPECT_EQ(Probe(), 200);
  }
  runtime.RunFor(2s);
  EXPECT_EQ(Probe(), 200);
  runtime.RunFor(2s);
  EXPECT_EQ(Probe(), 500);
  EXPECT_EQ(StoredState(), "Unhealthy");
  Call("POST /health", "{}");
  EXPECT_EQ(Probe(), 200);
  Call("POST /shutdown");
  runtime.RunFor(1s);
  EXPECT_EQ(StoredState(), "Unhealthy");
  EXPECT_EQ(Call("GET /healthz", "", 8080).body, "ok");
}

TEST_F(ClusterMode, DisabledHealthIsNeverCounted) {
  PatchStored("spec: {health: {disabled: true}}");
  Start();
  Probe();
  runtime.RunFor(1h);
  EXPECT_EQ(Probe(), 200);
  EXPECT_EQ(StoredState(), "Scheduled");
}

TEST_F(ClusterMode, InANewPodNoPortOpensBeforeTheListAndAMissingServerIsAnError) {
  SetFault(faults.down, 1);
  Start({"--journal-folder=/new"});
  runtime.RunFor(1min);
  EXPECT_EQ(Call("GET /gameserver").status, 0);
  SetFault(faults.down, 0);
  runtime.RunFor(6s);
  EXPECT_EQ(Call("GET /gameserver").status, 200);
  Start({"--gameserver-name=other"});
  EXPECT_THAT(ExitStatus(), HasSubstr("there is no GameServer default/other"));
}

TEST_F(ClusterMode, PlainContainerOutlastsSigtermUntilTheGameShutsDown) {
  const StringMap plain{{"FEATURE_GATES", "SidecarContainers=false"}};
  Start({}, plain);
  sidecar_process->Terminate();
  EXPECT_EQ(ExitStatus(), "exited");  // The game never began.

  AllocateElsewhere();
  Start({"--graceful-termination=false"}, plain);
  sidecar_process->Terminate();
  EXPECT_EQ(ExitStatus(), "exited");

  Start({}, plain);
  sidecar_process->Terminate();
  runtime.RunFor(1h);
  Increment();
  Call("POST /shutdown");
  runtime.RunFor(100ms);
  EXPECT_EQ(ExitStatus(), "exited");
  EXPECT_EQ(Count(), 2);
}

TEST_F(ClusterMode, ExitWaitsOutAShortOutageAndReportsALongOne) {
  for (const Duration outage : {Duration(10s), Duration(2min)}) {
    Start();
    SetFault(faults.down, 1);
    Increment();
    sidecar_process->Terminate();
    runtime.RunFor(outage);
    SetFault(faults.down, 0);
    runtime.RunFor(2s);
    EXPECT_THAT(ExitStatus(),
                HasSubstr(outage == 10s ? "exited" : R"(not written: counter "rooms")"));
    EXPECT_EQ(Count(), 2);
  }
}

TEST_F(ClusterMode, DeletedServerHoldsUpNoExit) {
  Increment();
  Remove(model::kGameServers, {"default", "duel"});
  sidecar_process->Terminate();
  runtime.RunFor(100ms);
  EXPECT_EQ(ExitStatus(), "exited");
}

}  // namespace
}  // namespace scrim::tests
