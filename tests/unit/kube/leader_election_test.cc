#include "kube/leader_election.h"

#include <algorithm>

#include "tests/support/fake_api_fixture.h"
#include "tests/support/scripted_api.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

/// `a` leads, over a connection that can fail; `b` waits on a sound one.
struct Rivals {
  explicit Rivals(std::uint64_t seed) : sim(seed) {
    a.emplace(sim.env(), sim.api, kube::Key{"default", "lease"}, "a");
    sim.runtime.RunFor(1s);
    b.emplace(sim.env(), sim.network, kube::Key{"default", "lease"}, "b");
  }

  /// Returns the leaders at the end, and fails the test if there are two on the way.
  std::string RunFor(Duration span) {
    for (const Time end = sim.runtime.Now() + span; sim.runtime.Now() < end;) {
      sim.runtime.RunOnce(end);
      EXPECT_NE(Leaders(), "ab");
    }
    return Leaders();
  }

  std::string Leaders() const {
    return std::string(a && a->leading() ? "a" : "") + (b && b->leading() ? "b" : "");
  }

  FakeApiFixture sim;
  std::optional<kube::LeaderElection> a;
  std::optional<kube::LeaderElection> b;
};

TEST(LeaderElection, LeaderThatIsCutOffStepsDownBeforeAnotherTakesOver) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Rivals rivals(seed);
    EXPECT_EQ(rivals.RunFor(1min), "a");
    rivals.sim.SetFault(rivals.sim.faults.down, 1);
    EXPECT_EQ(rivals.RunFor(11s), "");
    EXPECT_EQ(rivals.RunFor(10s), "b");
    rivals.sim.SetFault(rivals.sim.faults.down, 0);
    EXPECT_EQ(rivals.RunFor(1min), "b");
  }
}

TEST(LeaderElection, RequestThatHangsIsSentAgainBeforeTheDeadline) {
  FakeApiFixture sim;
  ScriptedApi api;
  const kube::LeaderElection election(sim.env(), api, {"default", "lease"}, "a");
  sim.runtime.RunFor(kube::LeaderElection::kRenewDeadline - kube::LeaderElection::kRetryPeriod * 2);
  EXPECT_EQ(api.requests.size(), 2);
}

TEST(LeaderElection, LeaderRenewsWithoutAReadUntilThatConflicts) {
  using kube::Verb;
  FakeApiFixture sim;
  ScriptedApi api;
  const kube::LeaderElection election(sim.env(), api, {"default", "lease"}, "a");
  api.Reply(tl::unexpected(kube::Status{.code = kube::Status::kNotFound}));
  api.Reply(api.requests.back().body);
  sim.runtime.RunFor(kube::LeaderElection::kRetryPeriod * 5 / 4);
  api.Reply(tl::unexpected(kube::Status{.code = kube::Status::kConflict}));

  std::vector<Verb> verbs(api.requests.size());
  std::ranges::transform(api.requests, verbs.begin(), &kube::Request::verb);
  EXPECT_EQ(verbs, (std::vector{Verb::kGet, Verb::kCreate, Verb::kUpdate, Verb::kGet}));
  EXPECT_TRUE(election.leading());
}

TEST(LeaderElection, ResigningHandsOverWithoutTheWait) {
  Rivals rivals(1);
  EXPECT_EQ(rivals.RunFor(10s), "a");
  rivals.a->Resign([&] { rivals.a.reset(); });
  EXPECT_EQ(rivals.RunFor(3s), "b");
}

TEST(LeaderElection, FollowerThatResignsLeavesTheLeaseAlone) {
  Rivals rivals(1);
  rivals.RunFor(10s);
  const std::uint64_t before = rivals.sim.server.store().revision();
  rivals.a.reset();
  rivals.b->Resign([] {});
  rivals.RunFor(1min);
  EXPECT_EQ(rivals.sim.server.store().revision(), before);
}

}  // namespace
}  // namespace scrim::tests
