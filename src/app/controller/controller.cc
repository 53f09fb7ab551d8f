#include "app/controller/controller.h"

#include "app/controller/reloader.h"
#include "gateway/controller.h"
#include "xds/server.h"

namespace scrim::app {

struct Controller::Components {
  Components(const Parts& its_parts, const ControllerConfig& config, const std::string& identity)
      : parts(its_parts),
        options(config.options.gateway),
        election(parts.env, parts.api, config.options.lease, identity),
        gateway(parts.env, parts.api, parts.nodes, election, store, config.gateway),
        xds(parts.env, store) {
    if (config.gateway.certificates == gateway::Certificates()) return;
    reloader.emplace(parts.env, [this] {
      return options.LoadCertificates(parts.files)
          .map([this](const gateway::Certificates& certificates) {
            gateway.SetCertificates(certificates);
          });
    });
  }

  Parts parts;
  GatewayOptions options;
  kube::LeaderElection election;
  xds::Store store;
  gateway::Controller gateway;
  xds::Server xds;
  std::optional<Reloader> reloader;
  bool stopping = false;
};

Controller::Controller(const Parts& parts, const ControllerConfig& config,
                       const std::string& identity)
    : components_(std::make_unique<Components>(parts, config, identity)) {}

Controller::~Controller() = default;

void Controller::ServeXds(std::unique_ptr<xds::Sink> sink) {
  components_->xds.Serve(std::move(sink));
}

bool Controller::ready() const { return components_->store.ready() && !components_->stopping; }

void Controller::Stop(Task done) {
  components_->stopping = true;
  components_->election.Resign(std::move(done));
}

}  // namespace scrim::app
