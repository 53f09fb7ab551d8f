#include "app/controller/components.h"

#include "gameserver/defaults.h"
#include "gameserver/validation.h"

namespace scrim::app {

using Candidacy = kube::LeaderElection::Candidacy;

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
                 product) {
  if (footing.config.options.dry_run) return;
  agones.emplace(footing.env, footing.api, [this] { election.SetCompeting(agones->free()); });
}

ApiServerComponent::ApiServerComponent(const Footing& footing,
                                       const gameserver::CloudProduct& product)
    : admission({{model::kGameServers,
                  [&gates = footing.config.gameservers.gates](Json& object) {
                    gameserver::ApplyDefaults(gates, object);
                  },
                  [&settings = footing.config.gameservers, &product](const Json& object) {
                    return gameserver::Validate(object, settings, product);
                  }},
                 {kube::kPods, gameserver::PassPortsThrough}}) {}

}  // namespace scrim::app
