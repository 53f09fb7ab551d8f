#include "server_test.h"

namespace scrim::tests {
namespace {

using EitherVariant = XdsServerTest;
INSTANTIATE_TEST_SUITE_P(Xds, EitherVariant,
                         testing::Values(xds::Variant::kStateOfTheWorld, xds::Variant::kDelta));

class StateOfTheWorld : public XdsServerTest {};
INSTANTIATE_TEST_SUITE_P(Xds, StateOfTheWorld, testing::Values(xds::Variant::kStateOfTheWorld));

class Delta : public XdsServerTest {};
INSTANTIATE_TEST_SUITE_P(Xds, Delta, testing::Values(xds::Variant::kDelta));

// https://github.com/projectcontour/contour/issues/1280
TEST_P(EitherVariant, NothingIsServedBeforeTheFirstUpdate) {
  EXPECT_EQ(Subscribe(kClusters, {}), "");
  EXPECT_EQ(Subscribe(kListeners, {}), "");
  EXPECT_EQ(Commit(), "clusters:; listeners:");
}

TEST_P(EitherVariant, AckAndUnchangedContentGetNoAnswer) {
  Put(kClusters, "a");
  Commit();
  EXPECT_EQ(Subscribe(kClusters, {}), "clusters: a1");
  EXPECT_EQ(Ack(kClusters), "");
  Put(kClusters, "a");
  EXPECT_EQ(Commit(), "");
}

// https://github.com/envoyproxy/go-control-plane/issues/962
TEST_P(EitherVariant, NackIsCountedAndWaitsForAChange) {
  Put(kClusters, "a");
  Commit();
  Subscribe(kClusters, {});
  EXPECT_EQ(Nack(kClusters), "");
  sim_.runtime.RunFor(1h);
  EXPECT_EQ(TakeResponses(), "");
  EXPECT_THAT(sim_.log, testing::HasSubstr("rejected its clusters: bad"));
  EXPECT_THAT(sim_.env().metrics.Text(),
              testing::HasSubstr("scrim_xds_nacks_total{type=\"clusters\"} 1"));
  Put(kClusters, "a", 2);
  EXPECT_EQ(Commit(), "clusters: a2");
}

// https://github.com/envoyproxy/go-control-plane/issues/431
TEST_P(EitherVariant, NameThatIsAskedForAgainIsSentAgain) {
  Put(kEndpoints, "a");
  Put(kEndpoints, "b");
  Commit();
  EXPECT_EQ(Subscribe(kEndpoints, {"a", "b"}), "endpoints: a1 b1");
  EXPECT_EQ(Subscribe(kEndpoints, {"b"}), "");
  EXPECT_EQ(Subscribe(kEndpoints, {"a", "b"}), "endpoints: a1");
}

// https://github.com/envoyproxy/go-control-plane/issues/1318
TEST_P(EitherVariant, LateResourceIsPushedWithoutANewRequest) {
  Put(kEndpoints, "foo");
  Commit();
  EXPECT_EQ(Subscribe(kEndpoints, {"foo", "bar"}),
            delta() ? "endpoints: foo1 -bar" : "endpoints: foo1");
  Ack(kEndpoints);
  Put(kEndpoints, "bar");
  EXPECT_EQ(Commit(), "endpoints: bar1");
}

TEST_P(EitherVariant, SilentClientGetsOneResponseAndThenOnlyTheNewestState) {
  Put(kEndpoints, "a");
  Commit();
  Subscribe(kEndpoints, {"a"});
  for (int version = 2; version <= 50; ++version) {
    Put(kEndpoints, "a", version);
    EXPECT_EQ(Commit(), "");
  }
  EXPECT_EQ(Ack(kEndpoints), "endpoints: a50");
}

TEST_P(EitherVariant, ResourcesForGrpcStayOutOfTheWildcard) {
  Put(kListeners, "envoy");
  Put(kListeners, "grpc", 1, {}, true);
  Commit();
  EXPECT_EQ(Subscribe(kListeners, {"*"}), "listeners: envoy1");
  Connect();
  EXPECT_EQ(Subscribe(kListeners, {"grpc"}), "listeners: grpc1");
}

TEST_P(EitherVariant, GarbageClosesTheStreamAndAnUnknownTypeDoesNot) {
  Commit();
  auto receive = callbacks_.on_request;
  receive(fakes::EncodeRequest(GetParam(), {.type_url = "type.googleapis.com/Secret"}));
  EXPECT_EQ(open_streams_, 1);
  receive("\xff\xff\xff");
  EXPECT_EQ(open_streams_, 0);
}

TEST_P(EitherVariant, OverlongNameClosesTheStream) {
  Subscribe(kEndpoints, {std::string(257, 'a')});
  EXPECT_EQ(open_streams_, 0);
}

TEST_P(StateOfTheWorld, ClustersComeWholeAndEndpointsInPart) {
  for (const char* name : {"a", "b"}) {
    Put(kClusters, name);
    Put(kEndpoints, name);
  }
  Commit();
  Subscribe(kClusters, {});
  Subscribe(kEndpoints, {"a", "b"});
  Ack(kClusters);
  Ack(kEndpoints);
  Put(kClusters, "a", 2);
  Put(kEndpoints, "b", 2);
  EXPECT_EQ(Commit(), "clusters: a2 b1; endpoints: b2");
  Ack(kClusters);
  Ack(kEndpoints);
  for (const char* name : {"a", "b"}) {
    Remove(kClusters, name);
    Remove(kEndpoints, name);
  }
  EXPECT_EQ(Commit(), "clusters:");
}

TEST_P(StateOfTheWorld, EmptyListUnsubscribesOnceANameWasGiven) {
  Put(kClusters, "a");
  Commit();
  EXPECT_EQ(Subscribe(kClusters, {"a"}), "clusters: a1");
  EXPECT_EQ(Subscribe(kClusters, {}), "");
  Put(kClusters, "a", 2);
  EXPECT_EQ(Commit(), "");
  EXPECT_EQ(Subscribe(kClusters, {"*"}), "clusters: a2");
}

TEST_P(StateOfTheWorld, StaleNonceGetsNoAnswerButWhatItDroppedIsSentAgain) {
  Put(kEndpoints, "a");
  Put(kEndpoints, "b");
  Commit();
  Subscribe(kEndpoints, {"a", "b"});
  EXPECT_EQ(Send(kEndpoints, {.nonce = "old", .names = {"b"}}), "");
  EXPECT_EQ(Send(kEndpoints, {.nonce = "old", .names = {"a", "b"}}), "");
  EXPECT_EQ(Ack(kEndpoints), "endpoints: a1");
}

// https://github.com/projectcontour/contour/issues/5482
TEST_P(StateOfTheWorld, VersionFollowsContentAndAFirstRequestIsAlwaysAnswered) {
  Put(kListeners, "a");
  Commit();
  Subscribe(kListeners, {});
  const std::string first = last_response_.version;
  Connect();
  EXPECT_EQ(Send(kListeners, {.nonce = "of the old stream", .version = first}), "listeners: a1");
  EXPECT_EQ(last_response_.version, first);
  Put(kListeners, "a", 2);
  Commit();
  Connect();
  EXPECT_EQ(Send(kListeners, {.version = first}), "listeners: a2");
  EXPECT_NE(last_response_.version, first);
}

// https://github.com/envoyproxy/go-control-plane/issues/1450
TEST_P(Delta, SubscribingAgainSendsAgain) {
  Put(kEndpoints, "a");
  Commit();
  Subscribe(kEndpoints, {"a"});
  Ack(kEndpoints);
  EXPECT_EQ(Send(kEndpoints, {.names = {"a"}}), "endpoints: a1");
}

// https://github.com/istio/istio/issues/41494
TEST_P(Delta, ReconnectionSendsOnlyDifferencesAndRemovals) {
  for (const char* name : {"a", "b", "c"}) Put(kClusters, name);
  Commit();
  Subscribe(kClusters, {});
  StringMap held;
  for (const auto& resource : last_response_.resources) held[resource.name] = resource.version;
  Remove(kClusters, "b");
  Put(kClusters, "c", 2);
  Commit();
  Connect();
  EXPECT_EQ(Send(kClusters, {.initial_versions = held}), "clusters: c2 -b");
}

TEST_P(Delta, SubscriptionsCountUnderAStaleNonceAndUnknownNamesAreIgnored) {
  Put(kEndpoints, "a");
  Put(kEndpoints, "b");
  Commit();
  Subscribe(kEndpoints, {"a"});
  Ack(kEndpoints);
  EXPECT_EQ(Send(kEndpoints, {.unsubscribe = {"never"}}), "");
  EXPECT_EQ(Send(kEndpoints, {.nonce = "old", .names = {"b"}, .unsubscribe = {"a"}}),
            "endpoints: b1");
  Ack(kEndpoints);
  Put(kEndpoints, "a", 2);
  EXPECT_EQ(Commit(), "");
}

TEST_P(Delta, DroppingANameUnderTheWildcardGetsAReply) {
  Put(kClusters, "a");
  Commit();
  EXPECT_EQ(Subscribe(kClusters, {"*", "a", "gone"}), "clusters: a1 -gone");
  EXPECT_EQ(Subscribe(kClusters, {"*"}), "clusters: a1 -gone");
  EXPECT_EQ(Subscribe(kClusters, {}), "");
  Put(kClusters, "a", 2);
  EXPECT_EQ(Commit(), "");
}

}  // namespace
}  // namespace scrim::tests
