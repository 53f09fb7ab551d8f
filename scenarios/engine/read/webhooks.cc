#include "scenarios/engine/read/webhooks.h"

#include "kube/names.h"
#include "scenarios/engine/read/fields.h"

namespace scrim::scenarios {
namespace {

fakes::WebhookReply ReadWebhookReply(const Field& field) {
  using Limits = std::numeric_limits<std::int64_t>;
  field.AllowOnly({"at", "replicas", "buffer", "status", "delay"});
  const std::string key = RequireOneKeyOf(field, {"replicas", "buffer", "status"});
  fakes::WebhookReply reply{field["at"].AsDuration(), field["delay"].AsDuration()};
  if (key == "replicas")
    reply.replicas = field.Required(key).Int64(0, Limits::min(), Limits::max());
  if (key == "buffer") reply.buffer = field.Required(key).Int();
  if (key == "status") reply.status = field.Required(key).Int(200, 200, 599);
  return reply;
}

fakes::WebhookScript ReadWebhook(const Field& field) {
  field.AllowOnly({"name", "service", "url", "replies"});
  fakes::WebhookScript webhook{field.Required("name").String()};
  const std::string key = RequireOneKeyOf(field, {"service", "url"});
  const std::string address = field[key].String();
  const Strings parts = Split(address, '/');
  if (key == "url" || address.find("://") != std::string::npos) {
    const Result<http::Url> url = http::Url::Parse(address);
    if (!url) field[key].Invalid(url.error().message);
    webhook.url = url.value_or(http::Url());
  } else if (parts.size() == 2 && std::ranges::all_of(parts, kube::IsDnsLabel)) {
    webhook.service_host = fmt::format("{}.{}.svc", parts[1], parts[0]);
  } else {
    field[key].Invalid("is not NAMESPACE/NAME");
  }
  for (const Field& item : field.Required("replies").Items()) {
    const fakes::WebhookReply reply = ReadWebhookReply(item);
    if (!webhook.replies.empty() && reply.at <= webhook.replies.back().at)
      item.Invalid("needs an at that is later than that of the reply before it");
    webhook.replies.push_back(reply);
  }
  if (webhook.replies.empty()) field["replies"].Invalid("needs at least one reply");
  return webhook;
}

}  // namespace

std::vector<fakes::WebhookScript> ReadWebhooks(const Field& webhooks) {
  std::vector<fakes::WebhookScript> scripts;
  for (const Field& field : webhooks.Items()) {
    fakes::WebhookScript script = ReadWebhook(field);
    for (const fakes::WebhookScript& earlier : scripts) {
      if (earlier.name == script.name) field["name"].Invalid("is listed twice");
      if (earlier.url == script.url && earlier.service_host == script.service_host)
        field.Invalid("has the same address as " + Quote(earlier.name));
    }
    scripts.push_back(std::move(script));
  }
  return scripts;
}

}  // namespace scrim::scenarios
