#include "allocation/apply_allocation.h"
#include "scenarios/engine/send_with_retries.h"
#include "scenarios/simulation/allocation_checking_api.h"
#include "scenarios/simulation/invariants/invariant_checker.h"
#include "tests/support/api_server_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

kube::Request Allocation(const std::string& spec, const std::string& key = "") {
  Json object = {{"spec", Yaml(spec)}};
  if (!key.empty()) object["metadata"]["annotations"][allocation::kIdempotencyKeyAnnotation] = key;
  return {kube::Verb::kCreate, allocation::kAllocations, {.ns = "default"}, "", object};
}

std::string NameIn(const kube::Reply& reply) {
  return StringAt(Must(reply), {"status", "gameServerName"});
}

class Allocator : public testing::Test, protected ApiServerFixture {
 protected:
  void AddOn(const std::string& node, const Strings& names) {
    for (const std::string& name : names) AddServer(name, {{"status", {{"nodeName", node}}}});
    runtime.RunFor(1s);
  }
};

TEST_F(Allocator, PackedFillsTheFullestNodeFirst) {
  AddOn("small", {"a"});
  AddOn("large", {"d", "c", "e"});
  AddOn("busy", {"y", "z"});
  AddServer("z", Yaml("status: {nodeName: busy, state: Allocated}"));
  runtime.RunFor(1s);
  Strings names;
  for (int i = 0; i < 5; ++i) names.push_back(NameIn(Call(Allocation("{}"))));
  EXPECT_THAT(names, testing::ElementsAre("y", "c", "d", "e", "a"));
}

TEST_F(Allocator, DistributedPicksAnyUnlessThereArePriorities) {
  AddOn("one", {"a", "b"});
  AddOn("two", {"c"});
  const auto picks = [this](const std::string& spec) {
    kube::Request request = Allocation(spec);
    request.dry_run = true;
    std::set<std::string> names;
    for (int i = 0; i < 60; ++i) names.insert(NameIn(Call(request)));
    return names;
  };
  EXPECT_THAT(picks("scheduling: Distributed"), testing::ElementsAre("a", "b", "c"));
  AddServer("d", Yaml("status: {lists: {guests: {capacity: 2}}}"));
  AddServer("e", Yaml("status: {lists: {guests: {capacity: 9}}}"));
  runtime.RunFor(1s);
  EXPECT_THAT(
      picks(
          "{scheduling: Distributed, priorities: [{type: List, key: guests, order: Descending}]}"),
      testing::ElementsAre("e"));
}

TEST_F(Allocator, TakesOneWriteAndNoSleep) {
  AddOn("node", {"a"});
  const std::uint64_t revision = server.store().revision();
  const Time start = runtime.Now();
  EXPECT_EQ(NameIn(Call(Allocation("metadata: {labels: {mode: duel}}"))), "a");
  EXPECT_LE(runtime.Now() - start, 4 * 15ms);
  runtime.RunFor(1min);
  EXPECT_EQ(server.store().revision(), revision + 1);
}

TEST_F(Allocator, BurstFillsAsManyServersAtOnceAsItNeeds) {
  for (int i = 0; i < 50; ++i)
    AddServer(std::to_string(i), Yaml("status: {counters: {rooms: {capacity: 10}}}"));
  runtime.RunFor(1s);
  const kube::Request request = Allocation(
      "{selectors: [{gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}, {}], "
      "counters: {rooms: {action: Increment, amount: 1}}}");
  std::map<std::string, int> grants;
  std::vector<Handle> calls(400);
  for (Handle& call : calls)
    call =
        aggregator.Send(request, [&grants](const kube::Reply& reply) { ++grants[NameIn(reply)]; });
  runtime.RunFor(1s);
  EXPECT_THAT(grants,
              testing::AllOf(testing::SizeIs(40), testing::Each(testing::Pair(testing::_, 10))));
}

TEST_F(Allocator, OutageIsATimeoutThatNamesTheServerInDoubt) {
  AddOn("node", {"a"});
  SetFault(faults.down, 1);
  EXPECT_THAT(ErrorOf(Call(Allocation("{}"))), testing::HasSubstr("a may have been allocated"));
  SetFault(faults.down, 0);
  EXPECT_EQ(NameIn(Call(Allocation("{}"))), "a");
}

TEST_F(Allocator, OverlappingRequestsWithOneKeyShareAServer) {
  AddOn("node", {"a", "b"});
  std::string first;
  const Handle call = aggregator.Send(
      Allocation("{}", "k"), [&first](const kube::Reply& reply) { first = NameIn(reply); });
  EXPECT_EQ(NameIn(Call(Allocation("{}", "k"))), "a");
  runtime.RunFor(1s);
  EXPECT_EQ(first, "a");
}

TEST_F(Allocator, StoppingReplicaAnswersWhatItHasTaken) {
  AddOn("node", {"a"});
  SetFault(faults.down, 1);
  std::string granted;
  const Handle call = aggregator.Send(
      Allocation("{}"), [&granted](const kube::Reply& reply) { granted = NameIn(reply); });
  runtime.RunFor(50ms);
  bool stopped = false;
  replicas[0].controller()->Stop([&stopped] { stopped = true; });
  EXPECT_THAT(ErrorOf(Call(Allocation("{}"))), testing::HasSubstr("stopping"));
  runtime.RunFor(200ms);
  EXPECT_FALSE(stopped);
  SetFault(faults.down, 0);
  runtime.RunFor(2s);
  EXPECT_TRUE(stopped);
  EXPECT_EQ(granted, "a");
}

TEST(Grant, KeepsABoundedNumberOfTokensAndKeyLabels) {
  model::GameServer server;
  const allocation::AllocationRequest request{.idempotency_key = "k"};
  for (int i = 0; i < 100; ++i)
    allocation::ApplyAllocation(request, std::to_string(i), Time(), server);
  EXPECT_EQ(server.labels.size(), allocation::kMaxTokensPerServer);
  server.status.state = model::GameServerState::kReady;
  allocation::ApplyAllocation(allocation::AllocationRequest(), "new", Time(), server);
  EXPECT_THAT(allocation::TokensOf(server), testing::ElementsAre("new"));
  EXPECT_TRUE(server.labels.empty());
}

/// Clients that each ask with a fresh key until they are refused, while replicas crash and replies
/// are lost.
class ConcurrentClients : ApiServerFixture {
 public:
  ConcurrentClients(std::uint64_t seed, int servers) : ApiServerFixture(seed, 2), clients_(50) {
    for (int i = 0; i < servers; ++i) {
      AddServer(fmt::format("gs-{}", i),
                {{"status", {{"nodeName", fmt::format("node-{}", i % 10)}}}});
    }
    runtime.RunFor(1s);
    invariant_checker_.Add(scenarios::MakeOneGrantInvariant());
    const Handle writes = server.store().OnChange(
        [this](const fakes::StoreChange& change) { invariant_checker_.AfterWrite(change); });
    for (Handle& client : clients_) Request(client);
    while (refused_ < clients_.size()) InjectFaults();
  }

  std::multiset<std::string> granted;
  Strings errors;

 private:
  void Request(Handle& client) {
    client = scenarios::SendWithRetries(runtime, api_, Allocation("{}", std::to_string(++keys_)),
                                        [this, &client](const kube::Reply& reply) {
                                          if (invariant_checker_.violation())
                                            errors.push_back(*invariant_checker_.violation());
                                          if (NameIn(reply).empty()) return OnRefusal(*reply);
                                          granted.insert(NameIn(reply));
                                          Request(client);
                                        });
  }

  void OnRefusal(const Json& reply) {
    ++refused_;
    if (At(reply, {"status", "state"}) != "UnAllocated") errors.push_back(Dump(reply));
    for (const auto& [key, object] : server.store().All(model::kGameServers)) {
      if (StringAt(object, {"status", "state"}) == "Ready")
        errors.push_back(key.name + " was free");
    }
  }

  void InjectFaults() {
    SetFault(faults.losing_replies, static_cast<int>(runtime.Random() % 2));
    runtime.RunFor(runtime.Between(100ms, 800ms));
    scenarios::Replica& victim = replicas[runtime.Random() % 2];
    victim.Kill();
    runtime.RunFor(runtime.Between(0ms, 100ms));
    victim.Restart();
  }

  scenarios::InvariantChecker invariant_checker_;
  scenarios::AllocationCheckingApi api_{aggregator, server.store(), invariant_checker_};
  std::vector<Handle> clients_;
  std::size_t refused_ = 0;
  int keys_ = 0;
};

constexpr int kParts = 4;  // So that several cores can share the seeds.
class Allocators : public testing::TestWithParam<int> {};

// https://github.com/agones-dev/agones/issues/1856 and 607
TEST_P(Allocators, FiftyClientsGetEachOfAThousandServersOnceThroughCrashesAndLostReplies) {
  for (std::uint64_t seed = GetParam(); seed <= SCRIM_SEEDS; seed += kParts) {
    const ConcurrentClients clients(seed, 1000);
    ASSERT_THAT(clients.errors, testing::IsEmpty()) << "seed " << seed;
    ASSERT_EQ(clients.granted.size(), 1000U) << "seed " << seed;
    ASSERT_EQ(std::set(clients.granted.begin(), clients.granted.end()).size(), 1000U);
  }
}

INSTANTIATE_TEST_SUITE_P(InParts, Allocators, testing::Range(1, std::min(kParts, SCRIM_SEEDS) + 1));

}  // namespace
}  // namespace scrim::tests
