#include "model/autoscaler_policy.h"

#include "base/tls.h"
#include "base/url.h"
#include "kube/names.h"

namespace scrim::model {
namespace {

constexpr int kDefaultWebhookPort = 8000;

std::string ReadPolicyType(const Field& policy) {
  const Field type = policy.Required("type");
  if (std::ranges::count(kPolicyNames, type.String()) == 0) {
    type.Invalid(fmt::format("the policy {} is not supported; Scrim has {}", Quote(type.String()),
                             Join(kPolicyNames)));
  }
  return type.String();
}

ScalingPolicy ReadScalingPolicy(const Field& settings, ScalingPolicy::Type type, bool in_schedule) {
  ScalingPolicy policy{type};
  const bool by_replicas = policy.type == ScalingPolicy::Type::kBuffer;
  const std::string min = by_replicas ? "minReplicas" : "minCapacity";
  const std::string max = by_replicas ? "maxReplicas" : "maxCapacity";
  if (!by_replicas) policy.key = settings.Required("key").String();
  policy.buffer = ReadIntOrPercent(settings.Required("bufferSize"), {1});
  policy.min = ReadNonNegativeInt(settings[min]);
  policy.max = ReadNonNegativeInt(settings.Required(max));

  if (policy.min > policy.max) settings[min].Invalid("is above " + max);
  if (in_schedule) return policy;  // There, Agones takes bounds that do not fit the buffer.
  if (policy.buffer.percent) {
    if (policy.min < 1)
      settings.Invalid(fmt::format("needs a {} from 1 up beside a percentage", min));
    return policy;
  }
  if (policy.max < policy.buffer.value) settings[max].Invalid("is below bufferSize");
  if (policy.min != 0 && policy.min < policy.buffer.value)
    settings[min].Invalid("must be 0, or at least bufferSize");
  return policy;
}

http::Url ReadServiceUrl(const Field& service, bool tls) {
  service.AllowOnly({"name", "namespace", "path", "port"});
  std::string host;
  for (const char* key : {"name", "namespace"}) {
    const std::string label = service.Required(key).String();
    if (!kube::IsDnsLabel(label)) service[key].Invalid("is not a lower-case DNS label");
    host += label + ".";
  }
  const std::string path = service["path"].String();
  return {tls,
          {host + "svc", service["port"].Int(kDefaultWebhookPort, 1, 65535)},
          (path.starts_with('/') ? "" : "/") + PercentEncode(path, "/~$&+,:;=@")};
}

WebhookPolicy ReadWebhookPolicy(const Field& settings) {
  settings.AllowOnly({"url", "service", "caBundle"});
  WebhookPolicy webhook;
  if (const std::string bundle = settings["caBundle"].String(); !bundle.empty()) {
    webhook.ca = DecodeBase64(bundle).value_or("");
    if (webhook.ca.empty() || !CheckTls({.ca = webhook.ca}))
      settings["caBundle"].Invalid("is not the base64 of certificates in PEM");
  }
  if (settings["service"].present()) {
    if (settings["url"].present()) settings["url"].Invalid(kUrlBesideService);
    webhook.url = ReadServiceUrl(settings["service"], !webhook.ca.empty());
  } else if (!settings["url"].present()) {
    settings.Invalid(kNoUrlOrService);
  } else if (const Result<http::Url> url = http::Url::Parse(settings["url"].String())) {
    webhook.url = *url;
  } else {
    settings["url"].Invalid(url.error().message);
  }
  return webhook;
}

// Go's clients send an empty string for a field that is not set.
Schedule ReadSchedule(const Field& settings) {
  settings.AllowOnly({"between", "activePeriod", "policy"});
  const Field between = settings["between"];
  between.AllowOnly({"start", "end"});
  Schedule schedule{between["start"].AsTime(), between["end"].AsTime()};
  if (schedule.start && schedule.end && schedule.end < schedule.start)
    between["end"].Invalid("is before start");

  const Field period = settings["activePeriod"];
  period.AllowOnly({"timezone", "startCron", "duration"});
  schedule.zone = period["timezone"].String();
  if (schedule.zone.empty()) schedule.zone = "UTC";
  if (const Result<void> known = CheckTimeZone(schedule.zone); !known)
    period["timezone"].Invalid(known.error().message);
  if (!period["duration"].String().empty()) schedule.duration = period["duration"].AsDuration();
  if (period["startCron"].String().empty()) return schedule;
  if (const Result<Cron> cron = Cron::Parse(period["startCron"].String())) {
    schedule.cron = *cron;
  } else {
    period["startCron"].Invalid(cron.error().message);
  }
  return schedule;
}

PolicyEntry ReadPolicyEntry(const Field& outer, const std::string& path) {
  PolicyEntry entry{ReadPolicyType(outer), path};
  Field policy = outer;
  if (entry.name == "Schedule") {
    entry.schedule = ReadSchedule(outer.Required("schedule"));
    policy = outer["schedule"].Required("policy");
  }
  const std::string type = ReadPolicyType(policy);
  if (type == "Schedule" || type == "Chain") {
    policy["type"].Invalid(
        fmt::format("cannot be {} inside a {}", type, entry.schedule ? "Schedule" : "Chain"));
  } else if (type == "Webhook") {
    entry.rule = ReadWebhookPolicy(policy.Required("webhook"));
  } else {
    entry.rule = ReadScalingPolicy(policy.Required(Lowercase(type)),
                                   policy["type"].Choice<ScalingPolicy::Type>(kPolicyNames),
                                   entry.schedule.has_value());
  }
  return entry;
}

}  // namespace

bool Schedule::IsActive(Time now) const {
  if (now < start.value_or(now) || now > end.value_or(now)) return false;
  return !cron || !duration || cron->FiresBetween(now - *duration, now + kLeadTime, zone);
}

AutoscalerPolicy ReadAutoscalerPolicy(const Field& object) {
  const Field field = object["spec"].Required("policy");
  if (ReadPolicyType(field) != "Chain") return {false, {ReadPolicyEntry(field, "spec.policy")}};
  AutoscalerPolicy policy{.is_chain = true};
  std::set<std::string> ids;
  for (const Field& item : field.Required("chain").Items()) {
    const std::string index = std::to_string(policy.entries.size());
    const std::string id = item["id"].String().empty() ? index : item["id"].String();
    if (!ids.insert(id).second) item["id"].Invalid("is that of an earlier entry");
    PolicyEntry entry = ReadPolicyEntry(item, fmt::format("spec.policy.chain[{}]", index));
    entry.name = fmt::format("Chain:{}:{}", id, entry.name);
    policy.entries.push_back(std::move(entry));
  }
  if (policy.entries.empty()) field["chain"].Invalid("needs at least one entry");
  return policy;
}

}  // namespace scrim::model
