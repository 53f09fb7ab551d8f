#include "server_test.h"

namespace scrim::tests {
namespace {

/// The client has cluster `a`, its assignment, and a route to it.
class Ordering : public XdsServerTest {
 protected:
  Ordering() {
    PutService("a");
    Put(kRoutes, "r", 1, {"a"});
    Commit();
    Subscribe(kClusters, {});
    Subscribe(kEndpoints, {"a"});
    Ack(kEndpoints);
    Ack(kClusters);
    Subscribe(kRoutes, {"r"});
    Ack(kRoutes);
  }

  void PutService(const std::string& name) {
    Put(kClusters, name, 1, {name});
    Put(kEndpoints, name);
  }

  void RemoveService(const std::string& name) {
    Remove(kClusters, name);
    Remove(kEndpoints, name);
  }
};
INSTANTIATE_TEST_SUITE_P(Xds, Ordering,
                         testing::Values(xds::Variant::kStateOfTheWorld, xds::Variant::kDelta));

TEST_P(Ordering, MakesBeforeItBreaks) {
  RemoveService("a");
  PutService("b");
  Put(kRoutes, "r", 2, {"b"});
  EXPECT_EQ(Commit(), delta() ? "clusters: b1" : "clusters: a1 b1");
  // Envoy holds its answer on clusters back until they are warm.
  EXPECT_EQ(Subscribe(kEndpoints, {"a", "b"}), "endpoints: b1");
  EXPECT_EQ(Ack(kEndpoints), "");
  EXPECT_EQ(Ack(kClusters), "routes: r2");
  EXPECT_EQ(Ack(kRoutes), delta() ? "clusters: -a; endpoints: -a" : "clusters: b1");
}

// https://github.com/envoyproxy/go-control-plane/issues/245
TEST_P(Ordering, ChangedClusterIsFollowedByItsUnchangedAssignment) {
  Put(kClusters, "a", 2, {"a"});
  EXPECT_EQ(Commit(), "clusters: a2; endpoints: a1");
}

// https://github.com/envoyproxy/go-control-plane/issues/526
TEST_P(Ordering, AssignmentNeverOvertakesItsCluster) {
  Put(kClusters, "a", 2, {"a"});
  Put(kEndpoints, "a", 2);
  EXPECT_EQ(Commit(), "clusters: a2; endpoints: a2");
  Ack(kEndpoints);
  Put(kClusters, "a", 3, {"a"});
  Put(kEndpoints, "a", 3);
  EXPECT_EQ(Commit(), "");
  EXPECT_EQ(Ack(kClusters), "clusters: a3; endpoints: a3");
}

TEST_P(Ordering, EndpointsFlowWhileAnotherClusterWarms) {
  PutService("b");
  Put(kRoutes, "r", 2, {"a", "b"});
  Commit();
  Put(kEndpoints, "a", 2);
  EXPECT_EQ(Commit(), "endpoints: a2");
}

TEST_P(Ordering, ClusterDeletedWhileWarmingGetsAnEmptyAssignment) {
  PutService("b");
  Commit();
  RemoveService("b");
  Commit();
  Subscribe(kEndpoints, {"a", "b"});
  ASSERT_EQ(last_response_.type, kEndpoints);
  ASSERT_EQ(last_response_.resources.size(), 1);
  EXPECT_EQ(last_response_.resources[0].bytes, xds::EmptyAssignment("b")->bytes);
}

TEST_P(Ordering, ClusterOfAChangeThatWasTakenBackIsRemoved) {
  PutService("b");
  Put(kRoutes, "r", 2, {"a", "b"});
  Commit();
  RemoveService("b");
  Put(kRoutes, "r", 1, {"a"});
  Commit();
  Subscribe(kEndpoints, {"a", "b"});
  Ack(kEndpoints);
  EXPECT_EQ(Ack(kClusters), "routes: r2");
  EXPECT_EQ(Ack(kRoutes), "routes: r1");
  EXPECT_THAT(Ack(kRoutes), testing::StartsWith(delta() ? "clusters: -b" : "clusters: a1"));
}

TEST_P(Ordering, RejectedRoutesKeepTheOldClusters) {
  RemoveService("a");
  Put(kRoutes, "r", 2);
  EXPECT_EQ(Commit(), "routes: r2");
  EXPECT_EQ(Nack(kRoutes), "");
  Put(kRoutes, "r", 3);
  EXPECT_EQ(Commit(), "routes: r3");
  EXPECT_THAT(Ack(kRoutes), testing::StartsWith("clusters:"));
}

TEST_P(Ordering, SteadyChurnDoesNotHoldRoutesBack) {
  PutService("b");
  Put(kRoutes, "r", 2, {"a", "b"});
  Commit();
  PutService("c");
  Put(kRoutes, "r", 3, {"a", "b", "c"});
  Commit();
  Subscribe(kEndpoints, {"a", "b"});
  Ack(kEndpoints);
  EXPECT_THAT(Ack(kClusters), testing::AllOf(testing::StartsWith("routes: r2; clusters:"),
                                             testing::EndsWith("c1")));
}

TEST_P(Ordering, ClientThatNeverFetchesItsClustersGetsItsRoutesInTheEnd) {
  PutService("b");
  Put(kRoutes, "r", 2, {"a", "b"});
  Commit();
  sim_.runtime.RunFor(4s);
  EXPECT_EQ(TakeResponses(), "");
  sim_.runtime.RunFor(2s);
  EXPECT_EQ(TakeResponses(), "routes: r2");
}

TEST_P(Ordering, ClusterStaysUntilRoutesFromAnEarlierStreamAreReplaced) {
  Connect();
  Subscribe(kClusters, {});
  Subscribe(kEndpoints, {"a"});
  RemoveService("a");
  Put(kRoutes, "r", 2);
  Commit();
  Subscribe(kRoutes, {"r"});
  Ack(kEndpoints);
  EXPECT_EQ(Ack(kClusters), "routes: r2");
  EXPECT_THAT(Ack(kRoutes), testing::StartsWith("clusters:"));
}

TEST_P(Ordering, ClientThatReconnectsWhileWarmingGetsRoutesAfterClusters) {
  Connect();
  Subscribe(kEndpoints, {"a"});
  Ack(kEndpoints);
  EXPECT_EQ(Subscribe(kRoutes, {"r"}), "endpoints: a1");
  Ack(kEndpoints);
  EXPECT_EQ(Subscribe(kClusters, {}), "clusters: a1; endpoints: a1");
  Ack(kEndpoints);
  EXPECT_EQ(Ack(kClusters), "routes: r1");
}

}  // namespace
}  // namespace scrim::tests
