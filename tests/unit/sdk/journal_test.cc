#include "tests/support/sidecar_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

class Journal : public testing::Test, protected SidecarFixture {
 protected:
  Journal() { Start({}, {{"FEATURE_GATES", "PlayerTracking=true"}}); }

  void Increment() {
    ASSERT_EQ(Call("PATCH /v1beta1/counters/rooms", R"({"countDiff":1})").status, 200);
  }
  Json Count() { return Stored()["status"]["counters"]["rooms"]["count"]; }
  std::string Path() const { return files.files().begin()->first; }
};

TEST_F(Journal, EveryKindOfCallOutlastsACrashAndTheFilesThenGo) {
  Call("PUT /metadata/annotation", R"({"key":"note","value":"two\nlines"})");
  Call("PATCH /v1beta1/counters/rooms", R"({"capacity":20,"count":15})");
  Call("PATCH /v1beta1/lists/guests", R"({"capacity":3,"values":["bo","cy"]})");
  Call("POST /v1beta1/lists/guests:removeValue", R"({"value":"bo"})");
  Call("POST /v1beta1/lists/guests:addValue", R"({"value":"di"})");
  Call("POST /alpha/player/connect", R"({"playerID":"eve"})");
  Call("POST /ready");
  Start();
  EXPECT_EQ(Stored()["metadata"]["annotations"]["agones.dev/sdk-note"], "two\nlines");
  Json status = Stored()["status"];
  EXPECT_EQ(status["state"], "RequestReady");
  EXPECT_EQ(status["counters"]["rooms"], Yaml("{count: 15, capacity: 20}"));
  EXPECT_EQ(status["lists"]["guests"], Yaml("{capacity: 3, values: [cy, di]}"));
  EXPECT_EQ(status["players"]["ids"], Yaml("[eve]"));
  EXPECT_THAT(files.files(), testing::ElementsAre(testing::Key(testing::EndsWith(".json"))));
  PatchStored("{status: {state: Shutdown}}");
  runtime.RunFor(1s);
  sidecar_process->Terminate();
  runtime.RunFor(1s);
  EXPECT_THAT(files.files(), testing::IsEmpty());
}

TEST_F(Journal, RestartInAnOutageServesTheLastKnownServer) {
  Increment();
  runtime.RunFor(5s);
  SetFault(faults.down, 1);
  Increment();
  Start();
  runtime.RunFor(1s);
  Increment();
  EXPECT_EQ(Call("GET /v1beta1/counters/rooms").body["count"], "4");
  SetFault(faults.down, 0);
  runtime.RunFor(1min);
  EXPECT_EQ(Count(), 4);
}

TEST_F(Journal, CopyOutlastsARestartAfterAFailedProbe) {
  sidecar_process->Terminate();
  runtime.RunFor(1s);
  ASSERT_EQ(ExitStatus(), "exited");
  SetFault(faults.down, 1);
  Start();
  runtime.RunFor(1s);
  EXPECT_EQ(Call("GET /gameserver").status, 200);
}

TEST_F(Journal, ReadyAfterARestartEndsTheGamesOwnAllocationThoughTheCopyLacksIt) {
  StringMap left;  // The files of a process that is killed as its Allocate is committed.
  const Handle commit = server.store().OnChange([&](const fakes::StoreChange&) {
    if (left.empty()) left = files.files();
  });
  EXPECT_EQ(CallAndWait("POST /allocate").status, 200);
  for (const auto& [path, content] : left) Must(files.Write(path, content));
  SetFault(faults.down, 1);
  Start();
  runtime.RunFor(1s);
  EXPECT_EQ(Call("POST /ready").status, 200);
  SetFault(faults.down, 0);
  runtime.RunFor(1min);
  EXPECT_EQ(StoredState(), "RequestReady");
}

TEST_F(Journal, ForgedCopyGivesTheGameNoMoreCapacity) {
  Json copy = Must(ParseJson(Must(files.Read(Path()))));
  copy["status"]["counters"]["rooms"]["capacity"] = 1000;
  Must(files.Write(Path(), Dump(copy)));
  SetFault(faults.down, 1);
  Start();
  runtime.RunFor(1s);
  EXPECT_EQ(Call("PATCH /v1beta1/counters/rooms", R"({"countDiff":500})").status, 200);
  SetFault(faults.down, 0);
  runtime.RunFor(1min);
  EXPECT_EQ(Stored()["status"]["counters"]["rooms"], Yaml("{count: 10, capacity: 10}"));
}

TEST_F(Journal, DamagedCopyIsNamedAndTheApiIsAwaited) {
  Must(files.Write(Path(), "{"));
  SetFault(faults.down, 1);
  Start();
  runtime.RunFor(5s);
  EXPECT_EQ(Call("GET /gameserver").status, 0);
  EXPECT_THAT(log, testing::HasSubstr(Path() + " is ignored"));
  SetFault(faults.down, 0);
  runtime.RunFor(1min);
  EXPECT_EQ(Call("GET /gameserver").status, 200);
}

TEST_F(Journal, ReplayedReadyStillEndsNoAllocationThatTheGameCouldNotSee) {
  Call("POST /ready");
  sidecar.reset();
  AllocateElsewhere();
  Start();
  runtime.RunFor(5s);
  EXPECT_EQ(StoredState(), "Allocated");
}

TEST_F(Journal, UnfinishedAndForeignLinesAreLeftOut) {
  Increment();
  Must(files.Append(Path(), R"({"labels":{"agones.dev/fleet":"other"}})"
                            "\n"
                            R"({"request":{"state":"Ready"}})"
                            "\n"
                            R"({"counters":{"ro)"));
  Start();
  EXPECT_EQ(Count(), 2);
  EXPECT_EQ(Stored()["metadata"]["labels"], nullptr);
  EXPECT_EQ(StoredState(), "Scheduled");
  EXPECT_THAT(log, testing::HasSubstr("is no key of the SDK"));
}

TEST_F(Journal, StaysSmallThroughAnOutage) {
  SetFault(faults.down, 1);
  for (int i = 0; i < 100; ++i)
    Call("PUT /metadata/annotation", Dump({{"key", "a"}, {"value", std::string(50'000, 'x')}}));
  EXPECT_LT(files.files().at(Path()).size(), 400'000);
}

TEST_F(Journal, GameThatWaitsForItsAllocateIsNotSilent) {
  Probe();
  SetFault(faults.down, 1);
  EXPECT_EQ(CallAndWait("POST /allocate").status, 0);
  EXPECT_EQ(Probe(), 200);
  SetFault(faults.down, 0);
  runtime.RunFor(20s);
  EXPECT_EQ(Probe(), 500);
}

TEST_F(Journal, AllocateAndReserveAreAnsweredOnlyWhenStored) {
  EXPECT_EQ(CallAndWait("POST /reserve").status, 200);
  EXPECT_EQ(StoredState(), "Reserved");
  SetFault(faults.down, 1);
  EXPECT_EQ(CallAndWait("POST /allocate").status, 0);
  SetFault(faults.down, 0);
  EXPECT_EQ(CallAndWait("POST /allocate").status, 200);
  EXPECT_EQ(StoredState(), "Allocated");

  AllocateElsewhere();
  EXPECT_EQ(CallAndWait("POST /reserve").body["message"], "the GameServer is Allocated by now");
  Call("POST /shutdown");
  EXPECT_EQ(Call("POST /allocate").status, 500);
}

}  // namespace
}  // namespace scrim::tests
