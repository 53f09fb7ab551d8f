// GoogleMock matchers for routings, endpoints and objects. Link Scrim::testing.

#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>

#include "scrim/xds.h"

namespace scrim::harness {

/// A Routing whose endpoints match, as in `Reaches(Each(IsInZone("eu-a")))`. It must be forwarded.
inline testing::Matcher<const Routing&> Reaches(
    const testing::Matcher<const std::vector<Endpoint>&>& endpoints) {
  return testing::AllOf(testing::Field("status", &Routing::status, 200),
                        testing::Field("endpoints", &Routing::endpoints, endpoints));
}

/// A Routing that reaches these hosts and no other, as in `ReachesExactly({"10.0.0.1:8080"})`.
inline testing::Matcher<const Routing&> ReachesExactly(const std::vector<std::string>& hosts) {
  std::vector<testing::Matcher<const Endpoint&>> each;
  each.reserve(hosts.size());
  for (const std::string& host : hosts)
    each.push_back(testing::Property("host", &Endpoint::ToString, host));
  return Reaches(testing::UnorderedElementsAreArray(each));
}

/// A Routing with this status: 404 for no route, and 503 for no ready endpoint.
inline testing::Matcher<const Routing&> HasStatus(int status) {
  return testing::Field("status", &Routing::status, status);
}

inline testing::Matcher<const Endpoint&> IsInZone(const std::string& zone) {
  return testing::Field("zone", &Endpoint::zone, zone);
}

/// An Endpoint in a range such as `10.0.0.0/16`. Use `AnyOf` for several.
MATCHER_P(IsInRange, range, std::string(negation ? "is not in " : "is in ") + range) {
  return arg.IsIn(range);
}

/// An object or xDS resource that matches a pattern in YAML, as a step's `has` would.
MATCHER_P(Has, pattern, std::string(negation ? "does not have " : "has ") + pattern) {
  const std::string mismatch = FindMismatch(Yaml(pattern), arg);
  *result_listener << mismatch;
  return mismatch.empty();
}

/// EXPECT_THAT for a rapidcheck property or a Simulation's check: it throws if there is no match.
template <typename T, typename Matcher>
void AssertThat(const T& value, const Matcher& matcher) {
  const auto typed = testing::SafeMatcherCast<const T&>(matcher);
  if (typed.Matches(value)) return;
  testing::StringMatchResultListener explanation;
  typed.MatchAndExplain(value, &explanation);
  throw std::runtime_error("want: " + testing::DescribeMatcher<const T&>(typed) +
                           "\nhave: " + testing::PrintToString(value) + "\n" + explanation.str());
}

}  // namespace scrim::harness
