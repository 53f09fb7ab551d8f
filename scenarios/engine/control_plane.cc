#include "scenarios/engine/control_plane.h"

#include "fakes/cluster/actor.h"
#include "fakes/cluster/autopilot.h"
#include "fakes/kube/aggregator.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

ControlPlane::ControlPlane(Env env, const Replica::Surroundings& surroundings, Trace& trace)
    : runtime_(env.runtime) {
  const app::ControllerOptions& options = surroundings.config.options;
  const fakes::Actor installer(env, surroundings.server, "cluster");
  if (installer.store().Find(kube::kNamespaces, {.name = options.lease.ns}) == nullptr)
    installer.Put(kube::kNamespaces,
                  kube::NewObject(kube::kNamespaces, {.name = options.lease.ns}));
  installer.Put(kube::kConfigMaps, fakes::Aggregator::TrustConfigMap());
  if (options.gameservers.cloud_product == "gke-autopilot")
    installer.Put(kube::kMutatingWebhooks, fakes::Autopilot::Configuration());
  // The first replica starts as the leader, so that `crash: controller/0` means one thing on every
  // seed.
  for (const kube::Key& key : {options.lease, options.GameServerLease()}) {
    Json lease = kube::NewObject(kube::kLeases, key);
    lease["spec"] = {{"holderIdentity", "controller/0"}, {"leaseDurationSeconds", 15}};
    installer.Put(kube::kLeases, std::move(lease));
  }
  for (const bool apiserver : {false, true}) {
    for (int i = 0; i < kReplicas; ++i) {
      const std::string name = fmt::format("{}/{}", apiserver ? "apiserver" : "controller", i);
      replicas_.push_back(std::make_unique<Replica>(
          surroundings, name, app::Enabled{!apiserver, !apiserver, apiserver}, trace.LogOf(name)));
    }
  }
}

Task ControlPlane::Crash(const std::string& target) {
  std::vector<Replica*> victims;
  for (const auto& replica : replicas_) {
    if (replica->name().starts_with(target)) victims.emplace_back(replica.get())->Kill();
  }
  return [victims] {
    for (Replica* replica : victims) replica->Restart();
  };
}

Strings ControlPlane::NamesOf(const std::string& target) const {
  Strings names;
  for (const auto& replica : replicas_) {
    if (replica->name().starts_with(target)) names.push_back(replica->name());
  }
  return names;
}

void ControlPlane::ServeXds(std::unique_ptr<xds::Sink> sink) {
  if (app::Controller* controller = replicas_[runtime_.Random() % kReplicas]->controller())
    controller->ServeXds(std::move(sink));
}

Handle ControlPlane::Serve(const http::Request& request, Respond respond) {
  const std::uint64_t first = runtime_.Random() % kReplicas;
  for (std::uint64_t i = first; i < first + kReplicas; ++i) {
    Replica& replica = *replicas_[kReplicas + i % kReplicas];
    if (replica.controller() != nullptr && replica.controller()->ready())
      return replica.Serve(request, std::move(respond));
  }
  respond(apiserver::Refusal({.message = "no replica of Scrim's API server is ready"}));
  return {};
}

std::vector<gameserver::PortBooks> ControlPlane::PortBooks() {
  std::vector<gameserver::PortBooks> all;
  for (const auto& replica : replicas_) {
    if (replica->controller() == nullptr) continue;
    if (auto books = replica->controller()->port_books()) all.push_back(std::move(*books));
  }
  return all;
}

}  // namespace scrim::scenarios
