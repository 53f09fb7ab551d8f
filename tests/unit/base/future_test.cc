#include "base/future.h"

#include <gmock/gmock.h>

#include "fakes/runtime/simulated_runtime.h"

namespace scrim::tests {
namespace {

class FutureTest : public testing::Test {
 protected:
  Future<int> InASecond(int value) {
    return Future<int>::From([&](auto done) {
      return runtime_.After(1s, [this, done, value] {
        ++steps_finished_;
        done(value);
      });
    });
  }

  Future<int> TwoSteps() {
    return InASecond(1).Then<int>([this](int first) { return InASecond(first + 1); });
  }

  Handle Record(Future<int> future) {
    return std::move(future).Await(runtime_, [this](int result) { results_.push_back(result); });
  }

  fakes::SimulatedRuntime runtime_{1};
  int steps_finished_ = 0;
  std::vector<int> results_;
};

TEST_F(FutureTest, NoCallbackRunsInsideTheCall) {
  const Handle ready = Record(1);
  const Handle finished_at_once = Record(Future<int>::From([](auto done) {
    done(2);
    return Handle();
  }));
  EXPECT_THAT(results_, testing::IsEmpty());
  runtime_.RunFor(1ms);
  EXPECT_THAT(results_, testing::ElementsAre(1, 2));
}

TEST_F(FutureTest, EachStepGetsTheResultOfTheLast) {
  const Handle chain = Record(TwoSteps().Then<int>([](int second) { return second * 10; }));
  runtime_.RunFor(3s);
  EXPECT_THAT(results_, testing::ElementsAre(20));
}

TEST_F(FutureTest, DroppingAChainCancelsItsCurrentStep) {
  Handle chain = Record(TwoSteps());
  runtime_.RunFor(1500ms);
  chain = {};
  runtime_.RunFor(3s);
  EXPECT_EQ(steps_finished_, 1);
  EXPECT_THAT(results_, testing::IsEmpty());
}

TEST_F(FutureTest, AStepMayDropItsOwnChain) {
  Handle chain;
  chain = Record(InASecond(1).Then<int>([&chain](int result) {
    chain = {};
    return result;
  }));
  runtime_.RunFor(3s);
  EXPECT_THAT(results_, testing::IsEmpty());
}

TEST_F(FutureTest, ASignalCancelsOnlyUnfinishedWork) {
  Signal<> closed;
  const Handle quick = Record(InASecond(1).CancelOn(closed, -1));
  const Handle slow = Record(TwoSteps().CancelOn(closed, -2));
  runtime_.RunFor(1500ms);
  closed.Emit();
  runtime_.RunFor(3s);
  EXPECT_THAT(results_, testing::ElementsAre(1, -2));
  EXPECT_EQ(steps_finished_, 2);
}

}  // namespace
}  // namespace scrim::tests
