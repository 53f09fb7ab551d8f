#include "app/controller/components.h"

#include "fleet/admission.h"
#include "fleet/autoscaler_admission.h"
#include "gameserver/defaults.h"
#include "gameserver/live_state.h"
#include "gameserver/validation.h"
#include "v1alpha1/converters.h"

namespace scrim::app {

namespace {

using Candidacy = kube::LeaderElection::Candidacy;

std::vector<apiserver::AdmissionHook> AdmissionHooks(const Runtime& clock,
                                                     const gameserver::GameServerSettings& settings,
                                                     const gameserver::CloudProduct& product) {
  const fleet::FleetValidator fleets(settings, product);
  return {
      {model::kGameServers,
       [&](Json& object) { gameserver::ApplyDefaults(settings.gates, object); },
       [&](const Json& object, const Json& old) {
         // An update is not validated, since a running server has its host ports filled in.
         if (!old.is_null()) return kube::Violations();
         return gameserver::Validate(object, settings, product);
       },
       gameserver::RestoreLiveState},
      {model::kFleets, fleet::ApplyFleetDefaults,
       [fleets](const Json& object, const Json& old) { return fleets.CheckFleet(object, old); },
       nullptr, "scrim.dev/"},
      {model::kGameServerSets, nullptr, std::bind_front(&fleet::FleetValidator::CheckSet, fleets)},
      {model::kAutoscalers, fleet::ApplyAutoscalerDefaults,
       [fleets, &clock](const Json& object, const Json& old) {
         const kube::Violations found = fleets.CheckAutoscaler(object);
         return found.empty() ? fleet::CheckScheduleEnds(object, old, clock.Now()) : found;
       },
       nullptr, model::kScaleAnnotationPrefix},
      {kube::kPods, gameserver::SetPassthroughContainerPorts}};
}

}  // namespace

GatewayComponent::GatewayComponent(const ControllerContext& context, locality::NodeLabels& nodes)
    : election(context.env, context.api, context.config.options.lease, context.identity,
               context.config.options.dry_run ? Candidacy::kAssumed : Candidacy::kCompeting),
      controller(
          context.env, context.api, nodes, election, store, context.config.gateway,
          context.config.gateway.game_domain.empty() ? nullptr : &context.informers.servers()),
      xds(context.env, store) {
  if (context.config.gateway.certificates == gateway::Certificates()) return;
  reloader.emplace(context.env, [this, &context]() -> Result<void> {
    ASSIGN_OR_RETURN(const gateway::Certificates certificates,
                     context.config.options.gateway.LoadCertificates(context.files));
    controller.SetCertificates(certificates);
    return {};
  });
}

// A dry run is for trying Scrim beside Agones, so it does not wait for that to stop.
GameServerComponent::GameServerComponent(const ControllerContext& context,
                                         const gameserver::CloudProduct& product)
    : election(context.env, context.api, context.config.options.GameServerLease(), context.identity,
               context.config.options.dry_run ? Candidacy::kAssumed : Candidacy::kAbstaining),
      controller(context.env, context.api, context.informers, election, context.config.gameservers,
                 product),
      fleets(context.env, context.api, context.informers.servers(), context.informers.nodes(),
             election, context.webhooks, context.config.gameservers.gates) {
  if (context.config.options.dry_run) return;
  agones.emplace(context.env, context.api, [this] { election.SetCompeting(agones->free()); });
}

ApiServerComponent::ApiServerComponent(const ControllerContext& context,
                                       const gameserver::CloudProduct& product)
    : allocator(context.env, context.api, context.config.gameservers.gates),
      allocations(context.env.runtime, allocator) {
  apiserver::ServerConfig config{
      &context.reviewer,
      context.verify,
      {allocations.served_resource()},
      AdmissionHooks(context.env.runtime, context.config.gameservers, product)};
  for (const apiserver::VersionConverter* converter : v1alpha1::Converters()) {
    views.emplace_back(context.env.runtime, context.api, *converter);
    config.resources.push_back(views.back().served_resource());
  }
  gameserver::SharedInformers& informers = context.informers;
  config.hooks.push_back(
      {"start-informers",
       [this, &informers] { allocator.Start(informers.servers(), informers.nodes()); },
       [&informers] { return informers.servers().synced() && informers.nodes().synced(); }});
  if (Result<apiserver::CompletedServerConfig> completed = config.Complete()) {
    server.emplace(context.env, std::move(*completed));
  } else {
    context.env.log.Write(Severity::kError, completed.error().message);
  }
}

}  // namespace scrim::app
