#include "fakes/runtime/simulated_runtime.h"
#include "fleet/autoscaler_admission.h"
#include "fleet/autoscaler_decision.h"
#include "fleet/fleet_metrics.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

model::Autoscaler AutoscalerWith(const std::string& policy) {
  return Must(Decode(Yaml("{metadata: {name: a}, spec: {fleetName: a, policy: " + policy + "}}"),
                     model::ReadAutoscaler));
}

class FixedReplyClient final : public http::Client {
 public:
  explicit FixedReplyClient(std::string body) : body_(std::move(body)) {}

  Future<Result<http::Response>> Post(const http::JsonPost& /*post*/) override {
    return http::Response{200, body_};
  }

 private:
  std::string body_;
};

fleet::WebhookAnswer AnswerTo(const std::string& body) {
  fakes::SimulatedRuntime runtime(1);
  FixedReplyClient client(body);
  fleet::WebhookAnswer answer = Fail("no answer");
  const Handle call =
      fleet::CallWebhook(runtime, &client, {}, {}).Await(runtime, [&answer](const auto& given) {
        answer = given;
      });
  runtime.RunFor(1s);
  return answer;
}

TEST(AutoscalerWebhook, ReadsRepliesAsAgonesDoes) {
  EXPECT_EQ(Must(AnswerTo(R"({"response": {"scale": true, "replicas": 0}})")), 0);
  EXPECT_EQ(Must(AnswerTo(R"({"Response": {"Scale": true, "Replicas": 7}})")), 7);
  EXPECT_EQ(Must(AnswerTo(R"({"response": {"scale": false, "replicas": 7}})")), std::nullopt);
  EXPECT_EQ(Must(AnswerTo(R"({"response": {}})")), std::nullopt);
}

TEST(AutoscalerWebhook, BadReplyIsAnErrorThatNamesTheWebhook) {
  for (const char* body :
       {"{}", "", "[]", "<html>", R"({"response": null})",
        R"({"response": {"scale": "yes", "replicas": 1}})", R"({"response": {"scale": true}})",
        R"({"response": {"scale": true, "replicas": 1.5}})",
        R"({"response": {"scale": true, "replicas": 150001}})",
        R"({"response": {"scale": true, "replicas": 18446744073709551615}})"})
    EXPECT_THAT(ErrorOf(AnswerTo(body)), testing::StartsWith("the webhook at ")) << body;
}

TEST(AutoscalerWebhook, NoChangeDoesNotUndoAScaleUpThatIsUnderWay) {
  const model::Fleet fleet{.replicas = 9, .status = {{.replicas = 2}}};
  const model::Autoscaler scaler = AutoscalerWith("{type: Webhook, webhook: {url: 'http://a'}}");
  const fleet::ScalingDecision decision =
      fleet::DecideScaling(*scaler.policy, {&fleet}, {{"Webhook", std::nullopt}});
  EXPECT_FALSE(decision.failed() || decision.awaits_webhook || decision.recommendation);
}

TEST(AutoscalerWebhook, RequestHasTheFleetsMetadataOnlyWithTheGate) {
  model::Fleet fleet{.meta = {{"games", "arena"}}};
  fleet.annotations = Yaml("{fixedReplicas: '11'}");
  Json want = Yaml(R"({response: null, request: {uid: u, name: arena, namespace: games, status:
      {replicas: 0, readyReplicas: 0, reservedReplicas: 0, allocatedReplicas: 0, allocations: 0}}})");
  EXPECT_EQ(fleet::WebhookRequest({&fleet}, "u", false), want);
  want["request"]["annotations"] = fleet.annotations;
  EXPECT_EQ(fleet::WebhookRequest({&fleet}, "u", true), want);
}

TEST(AutoscalerPolicy, ServiceIsCalledOverHttpsExactlyIfItHasABundle) {
  const std::string ca = MakeTls("scaler").ca;
  const model::Autoscaler scaler = AutoscalerWith(
      "{type: Chain, chain: [{type: Webhook, webhook: {service: {name: a, namespace: b, path: "
      "scale}}}, {type: Webhook, webhook: {service: {name: a, namespace: b, port: 1}, caBundle: " +
      EncodeBase64(ca) + "}}]}");
  const std::vector<model::PolicyEntry> entries = Must(scaler.policy).entries;
  EXPECT_EQ(entries[0].webhook()->url, Must(http::Url::Parse("http://a.b.svc:8000/scale")));
  EXPECT_EQ(entries[1].webhook()->url, Must(http::Url::Parse("https://a.b.svc:1/")));
  EXPECT_EQ(entries[1].webhook()->ca, ca);
}

TEST(AutoscalerPolicy, ScheduleFromAGoClientWithoutADurationIsAlwaysActive) {
  const model::Autoscaler scaler = AutoscalerWith(R"({type: Schedule, schedule: {
      between: {start: null, end: null}, activePeriod: {timezone: '', startCron: '5 5 * * *', duration: ''},
      policy: {type: Buffer, buffer: {bufferSize: 1, minReplicas: 0, maxReplicas: 2}}}})");
  const model::Schedule schedule =
      Must(scaler.policy).entries[0].schedule.value_or(model::Schedule());
  EXPECT_TRUE(schedule.cron && schedule.IsActive(fakes::SimulatedRuntime::kStart));
}

TEST(AutoscalerAdmission, CausesHaveAgonessFieldsAndTypes) {
  using enum kube::CauseType;
  gameserver::GameServerSettings settings;
  settings.gates.counts_and_lists = false;
  const fleet::FleetValidator validator(settings,
                                        *Must(gameserver::FindProduct("generic"))->product);
  const auto cause_of = [&validator](const std::string& policy) {
    const kube::Violation first =
        validator.CheckAutoscaler(Yaml("{metadata: {name: a}, spec: {policy: " + policy + "}}"))
            .at(0);
    return std::pair(first.path, first.type);
  };
  using testing::Pair;
  EXPECT_THAT(cause_of("{type: Buffer}"), Pair("spec.policy.buffer", kRequired));
  EXPECT_THAT(cause_of("{type: Webhook, webhook: {}}"), Pair("spec.policy.webhook", kRequired));
  EXPECT_THAT(cause_of("{type: Webhook, webhook: {url: a, service: {}}}"),
              Pair("spec.policy.webhook.url", kDuplicate));
  EXPECT_THAT(
      cause_of(
          "{type: Chain, chain: [{type: List, list: {key: a, bufferSize: 1, maxCapacity: 1}}]}"),
      Pair("spec.policy.chain[0].type", kForbidden));
}

TEST(AutoscalerGauges, FollowTheEntryThatDecides) {
  model::Autoscaler scaler = AutoscalerWith(R"({type: Chain, chain: [
      {id: event, type: Schedule, schedule: {policy: {type: Buffer, buffer: {bufferSize: 7, maxReplicas: 9}}}},
      {id: hook, type: Webhook, webhook: {url: 'http://a'}},
      {id: rest, type: Buffer, buffer: {bufferSize: 2, maxReplicas: 9}}]})");
  const auto gauges_under = [&scaler](const char* entry) {
    Metrics metrics;
    scaler.status = {{.policy = entry}};
    fleet::SetAutoscalerGauges(scaler, metrics);
    return metrics.Text();
  };
  EXPECT_THAT(gauges_under("Chain:event:Schedule"), testing::HasSubstr(R"(type="count"} 7)"));
  EXPECT_THAT(gauges_under("Chain:rest:Buffer"), testing::HasSubstr(R"(type="count"} 2)"));
  EXPECT_THAT(gauges_under("Chain:hook:Webhook"), testing::Not(testing::HasSubstr("buffer_size{")));
}

}  // namespace
}  // namespace scrim::tests
