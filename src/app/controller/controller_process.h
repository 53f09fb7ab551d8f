#pragma once

#include <optional>
#include <string>

#include "app/controller/controller.h"
#include "app/controller/listeners.h"
#include "app/controller/process_options.h"
#include "app/process/certificate_reloader.h"
#include "app/process/probes_and_metrics_handler.h"
#include "base/process.h"
#include "gateway/envoy_drainer.h"

namespace scrim::app {

/// `scrim-controller`, built from interfaces: a Controller with its ports, certificates and
/// shutdown. It starts when it is constructed, and exits through `process`. Destroying it earlier
/// simulates a crash.
///
/// After SIGTERM it serves as before for `--stop-delay`. Then it fails its readiness probe, stops
/// the Controller and drains Envoy. It exits when both are done, and its ports are open until then.
class ControllerProcess : NonCopyable {
 public:
  /// How long the Controller may take to stop.
  static constexpr Duration kStopTimeout = 2s;

  /// All of these outlive the ControllerProcess.
  struct Dependencies {
    Controller::Dependencies controller;
    Process& process;
    Listeners& listeners;
    gateway::EnvoyDrainer::AdminClient envoy_admin;  // Null if there is no Envoy to drain.
  };

  /// `config` outlives it too. `identity` is its name in Leases.
  ControllerProcess(const Dependencies& dependencies, const ProcessConfig& config,
                    const std::string& identity);

  Controller& controller() { return controller_; }

 private:
  Result<void> OpenPorts();
  Result<void> OpenXdsPort();
  Result<void> OpenHttpsPort();
  Result<void> ServeXdsWith(const Tls& tls);
  void Stop();
  void ExitIfStopped();

  Env env_;
  Files& files_;
  Process& process_;
  Listeners& listeners_;
  const ProcessConfig& config_;

  Tls xds_tls_;
  Handle xds_port_;  // Outlives the Controller, which closes its streams.
  Controller controller_;
  ProbesAndMetricsHandler probes_;
  Handle http_port_;
  Tls https_tls_;
  Handle https_port_;
  std::optional<CertificateReloader> xds_reloader_;
  std::optional<CertificateReloader> https_reloader_;

  std::optional<gateway::EnvoyDrainer> envoy_drainer_;
  bool controller_stopped_ = false;
  bool envoy_drained_ = false;
  Timer stop_delay_;
  Timer stop_timeout_;
  Handle termination_;
};

}  // namespace scrim::app
