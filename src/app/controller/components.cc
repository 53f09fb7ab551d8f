#include "app/controller/components.h"

#include "fleet/admission.h"
#include "gameserver/defaults.h"
#include "gameserver/live_state.h"
#include "gameserver/validation.h"
#include "v1alpha1/kinds.h"

namespace scrim::app {

namespace {

using Candidacy = kube::LeaderElection::Candidacy;

std::vector<apiserver::AdmissionHook> AdmissionHooks(const gameserver::Settings& settings,
                                                     const gameserver::CloudProduct& product) {
  const fleet::Validator fleets(settings, product);
  return {
      {model::kGameServers,
       [&](Json& object) { gameserver::ApplyDefaults(settings.gates, object); },
       [&](const Json& object, const Json& old) {  // A running one has its host ports filled in.
         return old.is_null() ? gameserver::Validate(object, settings, product)
                              : kube::Violations();
       },
       gameserver::KeepLiveState},
      {model::kFleets, fleet::DefaultFleet,
       [fleets](const Json& object, const Json&) { return fleets.CheckFleet(object); }},
      {model::kGameServerSets, nullptr, std::bind_front(&fleet::Validator::CheckSet, fleets)},
      {model::kAutoscalers, fleet::DefaultAutoscaler,
       [fleets](const Json& object, const Json&) { return fleets.CheckAutoscaler(object); }},
      {kube::kPods, gameserver::PassPortsThrough}};
}

}  // namespace

GatewayComponent::GatewayComponent(const Footing& footing, locality::NodeLabels& nodes)
    : election(footing.env, footing.api, footing.config.options.lease, footing.identity,
               footing.config.options.dry_run ? Candidacy::kAssumed : Candidacy::kCompeting),
      controller(footing.env, footing.api, nodes, election, store, footing.config.gateway,
                 footing.config.gateway.game_domain.empty() ? nullptr : &footing.caches.servers()),
      xds(footing.env, store) {
  if (footing.config.gateway.certificates == gateway::Certificates()) return;
  reloader.emplace(footing.env, [this, &footing] {
    return footing.config.options.gateway.LoadCertificates(footing.files)
        .map([this](const gateway::Certificates& certificates) {
          controller.SetCertificates(certificates);
        });
  });
}

// A dry run is for trying Scrim beside Agones, so it does not wait for that to stop.
GameServerComponent::GameServerComponent(const Footing& footing,
                                         const gameserver::CloudProduct& product)
    : election(footing.env, footing.api, footing.config.options.GameServerLease(), footing.identity,
               footing.config.options.dry_run ? Candidacy::kAssumed : Candidacy::kAbstaining),
      controller(footing.env, footing.api, footing.caches, election, footing.config.gameservers,
                 product),
      fleets(footing.env, footing.api, footing.caches.servers(), footing.caches.nodes(), election) {
  if (footing.config.options.dry_run) return;
  agones.emplace(footing.env, footing.api, [this] { election.SetCompeting(agones->free()); });
}

ApiServerComponent::ApiServerComponent(const Footing& footing,
                                       const gameserver::CloudProduct& product)
    : allocator(footing.env, footing.api, footing.config.gameservers.gates) {
  apiserver::Config config{&footing.reviewer,
                           footing.verify,
                           {allocator.endpoint()},
                           AdmissionHooks(footing.config.gameservers, product)};
  for (const apiserver::Converter* converter : v1alpha1::Converters())
    config.endpoints.push_back(
        views.emplace_back(footing.env.runtime, footing.api, *converter).endpoint());
  gameserver::Caches& caches = footing.caches;
  config.hooks.push_back(
      {"start-informers", [this, &caches] { allocator.Start(caches.servers(), caches.nodes()); },
       [&caches] { return caches.servers().synced() && caches.nodes().synced(); }});
  if (Result<apiserver::CompletedConfig> completed = config.Complete()) {
    server.emplace(footing.env, std::move(*completed));
  } else {
    footing.env.log.Write(Severity::kError, completed.error().message);
  }
}

}  // namespace scrim::app
