#pragma once

#include <memory>
#include <string>

#include "apiserver/authenticator.h"
#include "apiserver/served_resource.h"
#include "app/controller/controller_options.h"
#include "base/env.h"
#include "base/http_client.h"
#include "kube/api.h"
#include "locality/node_labels.h"
#include "xds/sink.h"

namespace scrim::app {

/// The components that `--enable` lists, without the ports and signals that ControllerProcess
/// adds. It starts when it is constructed, and destroying it simulates a crash. As a Handler it
/// serves the requests of the component `apiserver`.
class Controller final : public http::Handler {
 public:
  /// All of these outlive the Controller.
  struct Dependencies {
    Env env;
    kube::Api& api;
    locality::NodeLabels* nodes = nullptr;  // Needed only by the gateway.
    Files& files;
    /// Verifies the front proxy's certificate. By default, with OpenSSL.
    apiserver::CertificateVerifier verify;
    http::Client* webhooks = nullptr;  // Without it, each call of an autoscaler's webhook fails.
  };

  /// `identity` is its name in Leases, and must differ from that of each other replica.
  Controller(const Dependencies& dependencies, const ControllerConfig& config,
             const std::string& identity);
  ~Controller() override;

  /// Needs the gateway.
  void ServeXds(std::unique_ptr<xds::Sink> sink);

  Future<http::Response> Serve(const http::Request& request) override;

  /// Whether the caches of each component have synced, and Stop has not been called.
  bool ready() const;

  /// The resources that `apiserver` serves. It must be ready.
  const apiserver::ResourcesByGroupVersion& groups() const;

  /// Nothing unless it runs GameServers and picks their ports itself.
  std::optional<gameserver::HostPortUsage> host_port_usage() const;

  /// Hands its Leases over, and answers the allocations that are under way. `done` runs later, when
  /// it is safe to destroy the Controller.
  void Stop(Task done);

 private:
  struct Components;
  std::unique_ptr<Components> components_;
};

}  // namespace scrim::app
