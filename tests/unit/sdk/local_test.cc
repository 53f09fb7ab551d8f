#include "tests/support/sidecar_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::HasSubstr;

class LocalMode : public testing::Test, protected SidecarFixture {
 protected:
  std::string State() { return StringAt(Call("GET /gameserver").body, {"status", "state"}); }
  std::string Name() { return StringAt(Call("GET /gameserver").body, {"object_meta", "name"}); }

  void Edit(const std::string& text) {
    Must(files.Write("gs.yaml", text));
    runtime.RunFor(1s);
  }
};

TEST_F(LocalMode, ReserveEndsInReadyUnlessAnotherStateComesFirst) {
  Start({"--local"});
  Call("POST /reserve", R"({"seconds":5})");
  runtime.RunFor(4s);
  EXPECT_EQ(State(), "Reserved");
  runtime.RunFor(2s);
  EXPECT_EQ(State(), "Ready");
  Call("POST /reserve", R"({"seconds":5})");
  Call("POST /reserve", R"({"seconds":0})");
  runtime.RunFor(1h);
  EXPECT_EQ(State(), "Reserved");
  Call("POST /shutdown");
  EXPECT_EQ(State(), "Shutdown");
  Call("POST /ready");
  EXPECT_EQ(State(), "Ready");
  EXPECT_EQ(Probe(), 0);
}

TEST_F(LocalMode, OnePortThatIsTakenClosesTheOthers) {
  Start({"--local", "--legacy-ports", "--grpc-port=59358", "--delay=1"});
  sidecar_process->OnExit(nullptr);  // A real process runs briefly, to send its last replies.
  runtime.RunFor(1s);
  EXPECT_THAT(ExitStatus(), HasSubstr("cannot listen on localhost:59358"));
  EXPECT_EQ(Call("POST /ready").status, 0);
}

TEST_F(LocalMode, FileIsFollowedAndABadEditKeepsTheLastGoodState) {
  Edit(
      "{apiVersion: stable.agones.dev/v1alpha1, kind: GameServer, metadata: {name: "
      "one}}\n---\nkind: Service");
  Start({"--local", "-f=gs.yaml"});
  const auto watch = Watch();
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"metadata: [", "bad YAML"},
      {"", "gs.yaml: the file is empty"},
      {"kind: Fleet", R"(gs.yaml:1:1: kind: "Fleet" is not one of GameServer)"},
      {"stauts: {}", R"(did you mean "status")"},
      {"{}\n---\n{}", "only one GameServer"},
      {"status:\n  state: Redy", "gs.yaml:2:3: status.state"}};
  for (const auto& [text, complaint] : mistakes) {
    log.clear();
    Edit(text);
    EXPECT_THAT(log, HasSubstr(complaint));
    EXPECT_EQ(std::ranges::count(log, '\n'), 1);
    EXPECT_EQ(Name(), "one");
  }
  Edit(R"({"metadata": {"name": "two"}, "spec": {"counters": {"rooms": {"count": 2}}}})");
  EXPECT_EQ(ReadQueuedServers(*watch).size(), 2);
  EXPECT_EQ(Name(), "two");
  EXPECT_EQ(Call("GET /v1beta1/counters/rooms").body["capacity"], "1000");
}

TEST_F(LocalMode, FileSetsTheLogLevel) {
  Edit("spec: {sdkServer: {logLevel: Error}}");
  Start({"--local", "-f", "gs.yaml"});
  Call("POST /ready");
  EXPECT_THAT(log, testing::Not(HasSubstr("Ready")));
  Edit("spec: {sdkServer: {logLevel: Debug}}");
  Call("POST /ready");
  EXPECT_THAT(log, HasSubstr("Ready"));
}

TEST_F(LocalMode, DelayComesBeforeTheTimeout) {
  Start({"--timeout=5"}, {{"LOCAL", "true"}, {"DELAY", "3"}, {"TIMEOUT", "1"}});
  EXPECT_EQ(Call("GET /gameserver").status, 0);
  runtime.RunFor(7s);
  EXPECT_EQ(Name(), "local");
  runtime.RunFor(1s);
  EXPECT_EQ(ExitStatus(), "exited");
}

TEST_F(LocalMode, TestPassesOnlyOnTheListedCallsWithTheAgreedArguments) {
  const auto run = [this](const std::string& list, bool echo_uid) {
    Start({"--test=" + list});
    Json meta = Call("GET /gameserver").body["object_meta"];
    Call("PUT /metadata/annotation",
         Dump({{"key", "a"}, {"value", echo_uid ? meta["uid"] : "1234"}}));
    Call("PUT /metadata/label", Dump({{"key", "a"}, {"value", meta["creation_timestamp"]}}));
    Call("PATCH /v1beta1/counters/rooms", R"({"count":2})");
    sidecar_process->Terminate();
    return ExitStatus();
  };
  EXPECT_EQ(run("gameserver,setlabel,setannotation,setcountcounter", true), "exited");
  EXPECT_THAT(run("gameserver,setlabel,setannotation,setcountcounter", false),
              HasSubstr("missing: setannotation; not expected: none"));
  EXPECT_THAT(run("ready,gameserver,setlabel,setannotation", true),
              HasSubstr("missing: ready; not expected: setcountcounter"));
}

}  // namespace
}  // namespace scrim::tests
