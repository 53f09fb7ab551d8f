#include "kube/work_queue.h"

#include "tests/support/fake_api_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

class WorkQueueTest : public testing::Test {
 protected:
  FakeApiFixture sim_;
  std::vector<Future<Result<void>>::Callback> started_;
  kube::WorkQueue queue_{sim_.env(), "thing", [this](const kube::Key&) {
                           return Future<Result<void>>::From([this](auto done) {
                             started_.push_back(std::move(done));
                             return Handle();
                           });
                         }};
};

TEST_F(WorkQueueTest, KeyAddedWhileRunningRunsOnceMoreAfterwards) {
  for (int i = 0; i < 3; ++i) {
    queue_.Add({.name = "a"});
    queue_.Add({.name = "a"});
    sim_.runtime.RunFor(1s);
  }
  ASSERT_EQ(started_.size(), 1);
  started_[0]({});
  sim_.runtime.RunFor(1s);
  ASSERT_EQ(started_.size(), 2);
  started_[1]({});
  sim_.runtime.RunFor(1s);
  EXPECT_EQ(started_.size(), 2);
}

TEST_F(WorkQueueTest, RunsAFewKeysAtATime) {
  for (int i = 0; i < 20; ++i) queue_.Add({.name = std::to_string(i)});
  sim_.runtime.RunFor(1s);
  ASSERT_EQ(started_.size(), kube::WorkQueue::kMaxRunning);
  started_[0]({});
  sim_.runtime.RunFor(1s);
  EXPECT_EQ(started_.size(), kube::WorkQueue::kMaxRunning + 1);
}

TEST(WorkQueue, FailingKeyBacksOffHoweverOftenItIsAddedAndIsNeverDropped) {
  FakeApiFixture sim;
  std::vector<Time> runs;
  kube::WorkQueue queue(sim.env(), "thing", [&](const kube::Key&) {
    runs.push_back(sim.runtime.Now());
    return Fail("no");
  });
  for (int i = 0; i < 600; ++i) {
    queue.Add({.name = "a"});
    sim.runtime.RunFor(100ms);
  }
  EXPECT_THAT(runs.size(), testing::AllOf(testing::Gt(8), testing::Lt(16)));
  sim.runtime.RunFor(1h);
  EXPECT_LE(sim.runtime.Now() - runs.back(), 30s);
}

}  // namespace
}  // namespace scrim::tests
