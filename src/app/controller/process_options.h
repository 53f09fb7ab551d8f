#pragma once

#include <string>

#include "app/controller/controller_options.h"
#include "base/tls.h"

namespace scrim::app {

/// The flags of `scrim-controller` that say where it listens and how it stops.
struct ProcessOptions {
  HostPort http_address{"0.0.0.0", 8080};
  Duration stop_delay{};
  std::string xds_address = "127.0.0.1:10001";  // Or `unix:PATH`.
  TlsFiles xds_tls{"xds"};
  std::string envoy_admin;  // A Unix socket's path; empty if there is no Envoy to drain.
  HostPort apiserver_address{"0.0.0.0", 8081};
  TlsFiles apiserver_tls{"apiserver"};

  void AddTo(Flags& flags);
};

/// The options of a ControllerProcess, with their files read and checked.
struct ProcessConfig {
  ControllerConfig controller;
  ProcessOptions options;
  Tls xds_tls;
  Tls apiserver_tls;

  /// Fails with every problem, one a line.
  static Result<ProcessConfig> Load(const ControllerOptions& controller,
                                    const ProcessOptions& options, Files& files);
};

}  // namespace scrim::app
