#include "app/controller/controller.h"

#include "apiserver/responses.h"
#include "app/controller/components.h"
#include "gameserver/detection.h"
#include "kube/dry_run_api.h"

namespace scrim::app {

struct Controller::Components {
  Components(const Parts& parts, ControllerConfig its_config, const std::string& identity)
      : config(std::move(its_config)),
        dry_run(parts.env, parts.api),
        caches(parts.env, parts.api),
        footing{parts.env,   config.options.dry_run ? dry_run : parts.api,
                parts.api,   parts.verify,
                parts.files, caches,
                config,      identity} {
    const Enabled& enabled = config.options.enabled;
    if (enabled.gateway) gateway.emplace(footing, *parts.nodes);
    if (!enabled.gameservers && !enabled.apiserver) return;
    if (const Strings& others = config.gameservers.gates.others; !others.empty())
      parts.env.log.Warn(
          "these feature gates have no effect, and stay as Agones has them by default: {}",
          Join(others));
    detection.emplace(parts.env, parts.api, config.options.gameservers.cloud_product,
                      [this, &enabled](const gameserver::CloudProduct& product) {
                        if (enabled.gameservers && !stopping) gameservers.emplace(footing, product);
                        if (enabled.apiserver) apiserver.emplace(footing, product);
                      });
  }

  apiserver::Server* server() {
    return apiserver && apiserver->server ? &*apiserver->server : nullptr;
  }

  ControllerConfig config;
  kube::DryRunApi dry_run;
  gameserver::Caches caches;
  Footing footing;
  std::optional<GatewayComponent> gateway;
  std::optional<GameServerComponent> gameservers;
  std::optional<ApiServerComponent> apiserver;
  std::optional<gameserver::Detection> detection;
  bool stopping = false;
  Timer stopped;
};

Controller::Controller(const Parts& parts, const ControllerConfig& config,
                       const std::string& identity)
    : components_(std::make_unique<Components>(parts, config, identity)) {}

Controller::~Controller() = default;

void Controller::ServeXds(std::unique_ptr<xds::Sink> sink) {
  components_->gateway->xds.Serve(std::move(sink));
}

Handle Controller::Serve(const http::Request& request, Respond respond) {
  if (apiserver::Server* server = components_->server())
    return server->Serve(request, std::move(respond));
  respond(apiserver::Refusal({.message = "Scrim's API server is still starting"}));
  return {};
}

bool Controller::ready() const {
  Components& own = *components_;
  const Enabled& enabled = own.config.options.enabled;
  return !own.stopping && (!enabled.gateway || own.gateway->store.ready()) &&
         (!enabled.gameservers || (own.gameservers && own.gameservers->controller.synced() &&
                                   own.gameservers->fleets.synced())) &&
         (!enabled.apiserver || (own.server() != nullptr && own.server()->ready()));
}

const apiserver::Groups& Controller::groups() const { return components_->server()->groups(); }

std::optional<gameserver::PortBooks> Controller::port_books() const {
  return components_->gameservers ? components_->gameservers->controller.port_books()
                                  : std::nullopt;
}

void Controller::Stop(Task done) {
  Components& own = *components_;
  own.stopping = true;
  const auto left = std::make_shared<int>(1 + (own.gateway ? 1 : 0) + (own.gameservers ? 1 : 0) +
                                          (own.apiserver ? 1 : 0));
  const Task count_down = [left, done = std::move(done)] {
    if (--*left == 0) done();
  };
  own.stopped = own.footing.env.runtime.After(0s, count_down);
  if (own.gateway) own.gateway->election.Resign(count_down);
  if (own.apiserver) own.apiserver->allocator.Drain(count_down);
  if (!own.gameservers) return;
  own.gameservers->agones.reset();
  own.gameservers->election.Resign(count_down);
}

}  // namespace scrim::app
