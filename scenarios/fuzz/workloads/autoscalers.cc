#include "fakes/runtime/simulated_runtime.h"
#include "scenarios/fuzz/workloads.h"

namespace scrim::scenarios {
namespace {

Json RandomWebhookReplies(Random& random) {
  Json replies;
  Duration at{};
  for (int left = random.Between(1, 4); left > 0; --left) {
    Json reply = DraftFromYaml(
        random.OneOf({"replicas: 0", "replicas: 2", "replicas: 6", "buffer: 1", "buffer: 3",
                      "replicas: -1", "replicas: 2000000000", "status: 200", "status: 503"}));
    reply["at"] = FormatDuration(at);
    if (random.PercentChance(30)) reply["delay"] = random.OneOf({"200ms", "4s", "1m"});
    replies.push_back(std::move(reply));
    at += 1s * random.Choose<int>({2, 8, 30});
  }
  return replies;
}

std::string RandomPlainPolicy(Random& random) {
  if (random.PercentChance(50))
    return FillTemplate("type: Buffer, buffer: {bufferSize: %s, minReplicas: 3, maxReplicas: 6}",
                        {random.OneOf({"1", "3", "50%"})});
  return FillTemplate("type: Webhook, webhook: {%s}",
                      {random.OneOf({"service: {namespace: default, name: scaler}",
                                     "url: 'https://scaler.example/scale'"})});
}

/// Its edges fall among the steps, or in the minutes after them.
std::string RandomSchedulePolicy(Random& random) {
  const Time edge = fakes::SimulatedRuntime::kStart + 1s * random.Between(1, 150);
  const std::string when = random.OneOf({FillTemplate("between: {start: '%s'}", {FormatTime(edge)}),
                                         FillTemplate("between: {end: '%s'}", {FormatTime(edge)}),
                                         "activePeriod: {startCron: '@hourly', duration: 40s}",
                                         "activePeriod: {startCron: '2 * * * *', duration: 10s}",
                                         "activePeriod: {startCron: '*/5 * * * *', duration: 1m}"});
  return FillTemplate("type: Schedule, schedule: {%s, policy: {%s}}",
                      {when, RandomPlainPolicy(random)});
}

std::string RandomChainEntry(Random& random) {
  return random.PercentChance(30) ? RandomSchedulePolicy(random) : RandomPlainPolicy(random);
}

std::string RandomAutoscalerPolicy(Random& random) {
  if (random.PercentChance(70)) return RandomChainEntry(random);
  return FillTemplate(
      "type: Chain, chain: [{%s}, {%s}, {id: last, %s}]",
      {RandomChainEntry(random), RandomChainEntry(random), RandomChainEntry(random)});
}

std::string RandomScaleAnnotations(Random& random) {
  return FillTemplate(
      "scrim.dev/scale-up: %s, scrim.dev/scale-down-delay: %s",
      {random.OneOf({"interval", "immediate"}), random.OneOf({"0s", "0s", "1s", "20s", "90s"})});
}

}  // namespace

Json WebhooksDraft(Random& random) {
  Json webhooks = DraftFromYaml(
      "[{name: inside, service: default/scaler}, {name: outside, url: "
      "'https://scaler.example/scale'}]");
  for (Json& webhook : webhooks.mutable_elements())
    webhook["replies"] = RandomWebhookReplies(random);
  return webhooks;
}

std::string AutoscalerStep(Random& random, const std::string& fleet) {
  const std::string name = random.OneOf({fleet, fleet, "second"});
  if (random.PercentChance(10))
    return FillTemplate("patch: {ref: fleetautoscaler/%s, merge: {metadata: {annotations: {%s}}}}",
                        {name, RandomScaleAnnotations(random)});
  return FillTemplate(
      "apply: {apiVersion: autoscaling.agones.dev/v1, kind: FleetAutoscaler, metadata: {name: %s, "
      "annotations: {%s}}, spec: {fleetName: %s, policy: {%s}, sync: {fixedInterval: {seconds: "
      "%s}}}}",
      {name, RandomScaleAnnotations(random), fleet, RandomAutoscalerPolicy(random),
       random.OneOf({"2", "10", "30"})});
}

}  // namespace scrim::scenarios
