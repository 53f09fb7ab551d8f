#include "scenarios/simulation/redaction.h"

#include "scenarios/engine/json_pattern.h"
#include "scenarios/replay/cluster_recorder.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using scenarios::Redaction;
using testing::HasSubstr;

const Redaction& ObjectRedaction() {
  static const Redaction kRedaction(Redaction::Subject::kObject);
  return kRedaction;
}

Json RedactedObject(const Json& object) {
  return ObjectRedaction().Apply(object, scenarios::NumberedPlaceholders());
}

TEST(Redaction, EqualValuesStayEqualUnderOneKeyAndAgonesKeepsItsOwn) {
  const Json original = Yaml(
      R"({metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}}, spec: {template: {spec: {
      containers: [{name: game, env: [{name: A, value: hunter2}, {name: B, value: hunter2}, {name: LOG_LEVEL, value: other}, {name: AGONES_SDK_HTTP_PORT, value: "9358"}]}],
      initContainers: [{name: agones-gameserver-sidecar, env: [{name: GAMESERVER_NAME, value: duel}, {name: INJECTED, value: hunter2}]}]}}}})");
  const Json redacted = ObjectRedaction().Apply(original, scenarios::KeyedHashes("key"));
  EXPECT_THAT(Dump(redacted), Not(testing::AnyOf(HasSubstr("hunter2"), HasSubstr("other"))));
  EXPECT_THAT(Dump(redacted), testing::AllOf(HasSubstr("9358"), HasSubstr("duel")));
  const Json& variables = At(redacted, {"spec", "template", "spec", "containers"})[0]["env"];
  EXPECT_EQ(variables[0]["value"], variables[1]["value"]);
  EXPECT_NE(variables[0]["value"], variables[2]["value"]);
  EXPECT_NE(ObjectRedaction().Apply(original, scenarios::KeyedHashes("another key")), redacted);
}

TEST(Redaction, HidesTextThatNoRuleKnowsAndKeepsItsShape) {
  EXPECT_EQ(RedactedObject(
                Yaml("{kind: Database, spec: {a: {b: [x, z, x]}, empty: '', size: 3, tls: true}}")),
            Yaml("{kind: Database, spec: {a: {b: [redacted0001, redacted0002, redacted0001]}, "
                 "empty: '', size: 3, tls: true}}"));
  EXPECT_EQ(RedactedObject(Yaml("{stringData: {pin: 1234}, $then: x}")),
            Yaml("{$then: redacted0001, stringData: {pin: 0}}"));
}

TEST(Redaction, ALongValueKeepsItsLength) {
  const Json redacted = RedactedObject({{"data", {{"big", std::string(5000, 's')}}}});
  EXPECT_EQ(redacted["data"]["big"], "redacted0001" + std::string(4988, 'x'));
}

TEST(Redaction, EveryNameInTheRulesIsARule) {
  const Json& rules = scenarios::RedactionRules();
  ASSERT_TRUE(rules.contains("step"));
  const std::function<void(const Json&)> check = [&](const Json& rule) {
    EXPECT_TRUE(!rule.is_string() || rules[rule.text()].is_object()) << rule;
    for (const auto& [key, inner] : rule.members()) {
      if (key != "$if") check(inner);
    }
  };
  check(rules);
}

TEST(Redaction, AMismatchShowsOnlyWhatScrimActsOn) {
  const Json have = Yaml("{data: {a: hunter2}, status: {state: Ready}}");
  const auto mismatch = [&have](const char* pattern) {
    return scenarios::FirstMismatch(Yaml(pattern), have, ObjectRedaction());
  };
  EXPECT_EQ(mismatch("status: {state: Allocated}"),
            R"(status.state: want "Allocated", have "Ready")");
  EXPECT_EQ(mismatch("data: {a: other}"),
            R"(data.a: want "redacted", have another "redacted"; --no-redact shows the values)");
  EXPECT_EQ(mismatch("data: null"),
            R"(data: want nothing, have {"a":"redacted"}; --no-redact shows the values)");
}

TEST(Redaction, ScrubsAMessageThatQuotesTheObject) {
  const Json secret =
      Yaml(R"({metadata: {name: database}, stringData: {a: "hunter2\n\"swordfish\""}})");
  EXPECT_THAT(ObjectRedaction().RedactMessage("Invalid value: " + Dump(Dump(secret)), secret),
              testing::AllOf(HasSubstr("database"), Not(HasSubstr("hunter2")),
                             Not(HasSubstr("swordfish"))));
}

}  // namespace
}  // namespace scrim::tests
