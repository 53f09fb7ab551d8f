#include "fakes/cluster/autopilot_webhook.h"

#include "kube/meta.h"

namespace scrim::fakes {
namespace {

constexpr const char* kPortAssignment = "autopilot.gke.io/host-port-assignment";
constexpr const char* kWebhookName = "sasecret-redacter.config.common-webhooks.networking.gke.io";

}  // namespace

Json AutopilotWebhook::Configuration() {
  return kube::NewObject(kube::kMutatingWebhooks, {.name = kWebhookName});
}

kube::Reply AutopilotWebhook::Mutate(const kube::Resource& resource, Json object, const Json& old) {
  if (resource.Is(kube::kPods) && old.is_null() &&
      store_.Find(kube::kMutatingWebhooks, {.name = kWebhookName}) != nullptr)
    AssignPorts(object);
  return next_.Mutate(resource, std::move(object), old);
}

void AutopilotWebhook::AssignPorts(Json& pod) {
  Json assignment =
      ParseJson(StringAt(pod, {"metadata", "annotations", kPortAssignment})).value_or(Json());
  const auto range = Decode(assignment, [](const Field& field) {
    const int least = field.Required("min").Int(0, 1, 65535);
    return std::pair(least, field.Required("max").Int(least, least, 65535) - least + 1);
  });
  if (!range) return;
  for (const char* list : {"initContainers", "containers"}) {
    if (!At(pod, {"spec", list}).is_array()) continue;
    for (Json& container : pod["spec"][list].mutable_elements()) {
      if (!At(container, {"ports"}).is_array()) continue;
      for (Json& port : container["ports"].mutable_elements()) {
        if (!port.contains("hostPort")) continue;
        Json& chosen = assignment["portsAssigned"][Dump(port["hostPort"])];
        if (chosen.is_null()) chosen = range->first + assigned_++ % range->second;
        port["hostPort"] = chosen;
      }
    }
  }
  pod["metadata"]["annotations"][kPortAssignment] = Dump(assignment);
}

}  // namespace scrim::fakes
