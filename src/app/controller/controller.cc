#include "app/controller/controller.h"

#include "apiserver/responses.h"
#include "app/controller/components.h"
#include "gameserver/cloud_product_detector.h"
#include "kube/dry_run_api.h"

namespace scrim::app {

struct Controller::Components {
  Components(const Dependencies& dependencies, ControllerConfig its_config,
             const std::string& identity)
      : config(std::move(its_config)),
        dry_run(dependencies.env, dependencies.api),
        informers(dependencies.env, dependencies.api),
        context{dependencies.env,
                config.options.dry_run ? dry_run : dependencies.api,
                dependencies.api,
                dependencies.verify,
                dependencies.files,
                informers,
                config,
                identity,
                dependencies.webhooks} {
    const EnabledComponents& enabled = config.options.enabled;
    if (enabled.gateway) gateway.emplace(context, *dependencies.nodes);
    if (!enabled.gameservers && !enabled.apiserver) return;
    const Strings& ignored_gates = config.gameservers.gates.ignored_names;
    if (!ignored_gates.empty())
      dependencies.env.log.Warn(
          "these feature gates have no effect, and stay as Agones has them by default: {}",
          Join(ignored_gates));
    product_detector.emplace(dependencies.env, dependencies.api,
                             config.options.gameservers.cloud_product,
                             std::bind_front(&Components::OnCloudProduct, this));
  }

  void OnCloudProduct(const gameserver::CloudProduct& product) {
    const EnabledComponents& enabled = config.options.enabled;
    if (enabled.gameservers && !stopping) gameservers.emplace(context, product);
    if (enabled.apiserver) apiserver.emplace(context, product);
  }

  apiserver::AggregatedServer* server() {
    return apiserver && apiserver->server ? &*apiserver->server : nullptr;
  }

  ControllerConfig config;
  kube::DryRunApi dry_run;
  gameserver::SharedInformers informers;
  ControllerContext context;
  std::optional<GatewayComponent> gateway;
  std::optional<GameServerComponent> gameservers;
  std::optional<ApiServerComponent> apiserver;
  std::optional<gameserver::CloudProductDetector> product_detector;
  bool stopping = false;
  Timer stopped;
};

Controller::Controller(const Dependencies& dependencies, const ControllerConfig& config,
                       const std::string& identity)
    : components_(std::make_unique<Components>(dependencies, config, identity)) {}

Controller::~Controller() = default;

void Controller::ServeXds(std::unique_ptr<xds::Sink> sink) {
  components_->gateway->xds.Serve(std::move(sink));
}

Future<http::Response> Controller::Serve(const http::Request& request) {
  if (apiserver::AggregatedServer* server = components_->server()) return server->Serve(request);
  return apiserver::StatusResponse({.message = "Scrim's API server is still starting"});
}

bool Controller::ready() const {
  Components& own = *components_;
  const EnabledComponents& enabled = own.config.options.enabled;
  if (own.stopping) return false;
  if (enabled.gateway && !own.gateway->store.ready()) return false;
  if (enabled.gameservers && !(own.gameservers && own.gameservers->synced())) return false;
  return !enabled.apiserver || (own.server() != nullptr && own.server()->ready());
}

const apiserver::ResourcesByGroupVersion& Controller::groups() const {
  return components_->server()->groups();
}

std::optional<gameserver::HostPortUsage> Controller::host_port_usage() const {
  if (!components_->gameservers) return std::nullopt;
  return components_->gameservers->controller.host_port_usage();
}

void Controller::Stop(Task done) {
  Components& own = *components_;
  own.stopping = true;
  const auto unfinished = std::make_shared<int>(0);
  // Counts one more piece of work, and returns the task to run when that has finished.
  const auto add_work = [&unfinished, &done]() -> Task {
    ++*unfinished;
    return [unfinished, done] {
      --*unfinished;
      if (*unfinished == 0) done();
    };
  };
  // So that `done` also runs if no component has started.
  own.stopped = own.context.env.runtime.After(0s, add_work());
  if (own.gateway) own.gateway->election.Resign(add_work());
  if (own.apiserver) own.apiserver->allocator.Drain(add_work());
  if (!own.gameservers) return;
  own.gameservers->agones.reset();
  own.gameservers->election.Resign(add_work());
}

}  // namespace scrim::app
