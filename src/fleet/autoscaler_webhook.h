#pragma once

#include "base/http_client.h"
#include "fleet/fleet_snapshot.h"
#include "model/autoscaler.h"

// The exchange with an autoscaler's webhook, in Agones's JSON.
namespace scrim::fleet {

inline constexpr Duration kWebhookTimeout = 15s;
/// The most Pods that Kubernetes supports in one cluster.
inline constexpr int kMaxWebhookReplicas = 150'000;

/// The replicas that a webhook asks for, or nothing if it asks for no change.
using WebhookAnswer = Result<std::optional<int>>;

/// The request about the snapshot's Fleet. Its counts are those of the servers themselves, which
/// the Fleet's status may not show yet.
Json WebhookRequest(const FleetSnapshot& snapshot, const std::string& uid, bool with_metadata);

/// Has a result within kWebhookTimeout. An error names the webhook, and quotes none of its text.
Future<WebhookAnswer> CallWebhook(Runtime& runtime, http::Client* client,
                                  const model::WebhookPolicy& webhook, const Json& request);

}  // namespace scrim::fleet
