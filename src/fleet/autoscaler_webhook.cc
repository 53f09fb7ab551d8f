#include "fleet/autoscaler_webhook.h"

#include "fleet/replica_status.h"
#include "fleet/writes.h"

namespace scrim::fleet {
namespace {

/// Agones reads the reply with Go's decoder, which takes a key in any case.
const Json& MemberInAnyCase(const Json& map, std::string_view key) {
  for (const auto& [name, value] : map.members()) {
    if (Lowercase(name) == key) return value;
  }
  return kNullJson;
}

WebhookAnswer ReadWebhookAnswer(const http::Response& reply) {
  if (reply.status != 200) return Fail("answered with status {}", reply.status);
  const Json body = ParseJson(reply.body).value_or(Json());
  const Json& response = MemberInAnyCase(body, "response");
  if (!response.is_object()) return Fail("did not answer with JSON that has a response");
  const Json& scale = MemberInAnyCase(response, "scale");
  if (scale.is_null() || scale == false) return std::nullopt;
  if (scale != true) return Fail("answered with a scale that is neither true nor false");
  const Json& replicas = MemberInAnyCase(response, "replicas");
  if (!replicas.is_integer() || replicas < 0 || replicas > kMaxWebhookReplicas)
    return Fail("asked to scale, but not to replicas from 0 to {}", kMaxWebhookReplicas);
  return replicas.number<int>();
}

Future<Result<http::Response>> PostWithTimeout(Runtime& runtime, http::Client* client,
                                               const http::JsonPost& post) {
  using Reply = Result<http::Response>;
  if (client == nullptr) return Reply(Fail("is not called: only scrim-controller calls webhooks"));
  return Future<Reply>::From([&](const auto& done) {
    const auto race = std::make_shared<std::vector<Handle>>();
    const auto finish = [done, &handles = *race](Reply reply) {
      handles.clear();
      done(std::move(reply));
    };
    race->push_back(client->Post(post).Await(runtime, finish));
    race->push_back(runtime.After(kWebhookTimeout, [finish] {
      finish(Fail("did not answer within {}", FormatDuration(kWebhookTimeout)));
    }));
    return Handle(race);
  });
}

}  // namespace

Json WebhookRequest(const FleetSnapshot& snapshot, const std::string& uid, bool with_metadata) {
  const model::Fleet& fleet = *snapshot.fleet;
  model::ReplicaStatus status;
  status.allocations = snapshot.allocations;
  for (const SetSnapshot& set : snapshot.sets) AddToFleetStatus(ReplicaStatusOf(set), status);
  Json request = {{"uid", uid},
                  {"name", fleet.meta.key.name},
                  {"namespace", fleet.meta.key.ns},
                  {"status", ReplicaStatusJson(status, false)}};
  if (with_metadata && !fleet.labels.empty()) request["labels"] = fleet.labels;
  if (with_metadata && !fleet.annotations.empty()) request["annotations"] = fleet.annotations;
  return {{"request", request}, {"response", nullptr}};
}

Future<WebhookAnswer> CallWebhook(Runtime& runtime, http::Client* client,
                                  const model::WebhookPolicy& webhook, const Json& request) {
  const auto read = [origin = webhook.url.Origin()](const Result<http::Response>& reply) {
    return reply.and_then(ReadWebhookAnswer).map_error([&origin](const Error& error) {
      return Error{fmt::format("the webhook at {} {}", origin, error.message)};
    });
  };
  return PostWithTimeout(runtime, client, {webhook.url, Dump(request), webhook.ca})
      .Then<WebhookAnswer>(read);
}

}  // namespace scrim::fleet
