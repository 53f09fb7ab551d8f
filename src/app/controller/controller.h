#pragma once

#include <memory>
#include <string>

#include "apiserver/authenticator.h"
#include "apiserver/endpoint.h"
#include "app/controller/controller_options.h"
#include "base/env.h"
#include "base/http.h"
#include "kube/api.h"
#include "locality/node_labels.h"
#include "xds/sink.h"

namespace scrim::app {

/// One replica of `scrim-controller`, built from interfaces: the same in production and in a
/// simulation. It starts when it is made; destroying it is a crash. As a Handler it is the HTTPS
/// port of the component `apiserver`.
class Controller final : public http::Handler {
 public:
  /// All of these outlive the Controller.
  struct Parts {
    Env env;
    kube::Api& api;
    locality::NodeLabels* nodes = nullptr;  // Needed only by the gateway.
    Files& files;
    apiserver::Verifier verify;  // Of the front proxy's certificate; by default, OpenSSL.
  };

  /// `identity` tells this replica from the others.
  Controller(const Parts& parts, const ControllerConfig& config, const std::string& identity);
  ~Controller() override;

  /// Needs the gateway.
  void ServeXds(std::unique_ptr<xds::Sink> sink);

  Handle Serve(const http::Request& request, Respond respond) override;

  /// Whether each component has seen all that it follows, and it is not stopping.
  bool ready() const;

  /// What `apiserver` offers. It must be ready.
  const apiserver::Groups& groups() const;

  /// Nothing unless it runs GameServers and picks their ports itself.
  std::optional<gameserver::PortBooks> port_books() const;

  /// Hands its Leases over, and answers the allocations that are under way. `done` runs later, when
  /// it is safe to destroy the Controller.
  void Stop(Task done);

 private:
  struct Components;
  std::unique_ptr<Components> components_;
};

}  // namespace scrim::app
