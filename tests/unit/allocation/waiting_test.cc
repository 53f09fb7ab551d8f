#include "allocation/wait_queue.h"
#include "tests/support/api_server_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Waiting : public testing::Test, protected ApiServerFixture {
 protected:
  /// Its entry in `answers` becomes the server's name, the state or the error.
  void Ask(const std::string& wait, const std::string& spec = "{}") {
    Json object = {{"spec", Yaml(spec)}};
    if (!wait.empty()) object["metadata"]["annotations"][allocation::kWaitAnnotation] = wait;
    answers.emplace_back();
    const auto note = [this, index = answers.size() - 1](const kube::Reply& reply) {
      answers[index] = reply ? StringAt(*reply, {"status", "gameServerName"}) : ErrorOf(reply);
      if (answers[index].empty()) answers[index] = StringAt(*reply, {"status", "state"});
    };
    calls.push_back(aggregator.Send(
        {kube::Verb::kCreate, allocation::kAllocations, {.ns = "default"}, "", object}, note));
  }

  void AskInTurn(int count, const std::string& wait, const std::string& spec = "{}") {
    for (int i = 0; i < count; ++i) {
      Ask(wait, spec);
      runtime.RunFor(50ms);
    }
  }

  void AddInTurn(const Strings& names, const std::string& changes = "{}") {
    for (const std::string& name : names) {
      AddServer(name, Yaml(changes));
      runtime.RunFor(200ms);
    }
  }

  Strings answers;
  std::vector<Handle> calls;
};

TEST_F(Waiting, FirstComeIsFirstServedAndTheRestTimeOut) {
  AskInTurn(4, "10s");
  runtime.RunFor(5s);
  AddInTurn({"c", "a", "b"});
  runtime.RunFor(4s);
  EXPECT_THAT(answers, ElementsAre("c", "a", "b", ""));
  runtime.RunFor(500ms);
  EXPECT_EQ(answers[3], "UnAllocated");
}

TEST_F(Waiting, NewerRequestsDoNotTakeTheServerOfOneThatWaits) {
  AskInTurn(3, "10s");
  for (int i = 0; i < 300; ++i) {
    Ask("");
    if (i % 100 == 50) AddServer(std::to_string(i));
    runtime.RunFor(1ms);
  }
  runtime.RunFor(1s);
  EXPECT_THAT(Strings(answers.begin(), answers.begin() + 3), ElementsAre("50", "150", "250"));
}

TEST_F(Waiting, RequestForAnotherFleetHoldsNobodyUp) {
  AskInTurn(1, "10s", "selectors: [{matchLabels: {game: other}}]");
  AskInTurn(1, "10s");
  AddInTurn({"a"});
  EXPECT_THAT(answers, ElementsAre("", "a"));
}

TEST_F(Waiting, OneServerWithRoomServesTheFirstFew) {
  AskInTurn(4, "10s",
            "{selectors: [{gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}, {}], "
            "counters: {rooms: {action: Increment, amount: 1}}}");
  AddInTurn({"a"}, "status: {counters: {rooms: {capacity: 3}}}");
  EXPECT_THAT(answers, ElementsAre("a", "a", "a", ""));
}

TEST_F(Waiting, NodeThatTurnsReadyOffersItsServers) {
  Json node = Yaml(
      "{apiVersion: v1, kind: Node, metadata: {name: node, uid: node}, "
      "status: {conditions: [{type: Ready, status: 'False'}]}}");
  server.Restore(node, "test");
  AddInTurn({"a"});
  AskInTurn(1, "10s");
  runtime.RunFor(1s);
  EXPECT_THAT(answers, ElementsAre(""));
  node["status"]["conditions"][0]["status"] = "True";
  server.Restore(node, "test");
  runtime.RunFor(200ms);
  EXPECT_THAT(answers, ElementsAre("a"));
}

// https://github.com/agones-dev/agones/issues/4408
TEST_F(Waiting, CallerThatHasGoneTakesNoServer) {
  AskInTurn(2, "10s");
  calls[0] = {};
  AddInTurn({"a", "b"});
  EXPECT_THAT(answers, ElementsAre("", "a"));
  EXPECT_EQ(StringAt(Stored("b"), {"status", "state"}), "Ready");
}

TEST_F(Waiting, CallerThatGoesDuringAnOutageTakesNoServer) {
  AddInTurn({"a"});
  SetFault(faults.down, 1);
  AskInTurn(1, "");
  calls.clear();
  SetFault(faults.down, 0);
  runtime.RunFor(20s);
  EXPECT_EQ(StringAt(Stored("a"), {"status", "state"}), "Ready");
}

TEST_F(Waiting, FullQueueRefusesOnlyThoseThatWouldWait) {
  AddInTurn({"a"});
  const std::string other = "selectors: [{matchLabels: {game: other}}]";
  for (std::size_t i = 0; i < allocation::WaitQueue::kMaxWaiting; ++i) Ask("10s", other);
  runtime.RunFor(1s);
  AskInTurn(1, "10s", other);
  AskInTurn(1, "10s");
  runtime.RunFor(1s);
  EXPECT_THAT(Strings(answers.end() - 3, answers.end()),
              ElementsAre("", HasSubstr("400 allocations wait already"), "a"));
}

TEST_F(Waiting, StoppingReplicaSendsThemElsewhere) {
  AskInTurn(2, "45s");
  bool stopped = false;
  replicas[0].controller()->Stop([&stopped] { stopped = true; });
  runtime.RunFor(1s);
  EXPECT_THAT(answers, ElementsAre(HasSubstr("stopping"), HasSubstr("stopping")));
  EXPECT_TRUE(stopped);
}

TEST_F(Waiting, BadSpanIsRefusedByName) {
  for (const char* wait : {"10", "soon", "-1s", "46s"}) AskInTurn(1, wait);
  runtime.RunFor(1s);
  EXPECT_THAT(answers, testing::Each(HasSubstr("scrim.dev/wait")));
}

}  // namespace
}  // namespace scrim::tests
