#include "app/controller/controller_process.h"

namespace scrim::app {

ControllerProcess::ControllerProcess(const Dependencies& dependencies, const ProcessConfig& config,
                                     const std::string& identity)
    : env_(dependencies.controller.env),
      files_(dependencies.controller.files),
      process_(dependencies.process),
      listeners_(dependencies.listeners),
      config_(config),
      controller_(dependencies.controller, config.controller, identity),
      probes_(env_.metrics, [this] { return controller_.ready(); }),
      https_tls_(config.apiserver_tls) {
  if (dependencies.envoy_admin) envoy_drainer_.emplace(env_, dependencies.envoy_admin);
  termination_ = process_.OnTermination([this] {
    if (stop_delay_) return;
    stop_delay_ = env_.runtime.After(config_.options.stop_delay, [this] { Stop(); });
  });
  // The Controller writes nothing before the loop runs, so a port in use ends the process first.
  Result<void> opened = OpenPorts();
  if (!opened) process_.Exit(std::move(opened));
}

Result<void> ControllerProcess::OpenPorts() {
  const HostPort& address = config_.options.http_address;
  ASSIGN_OR_RETURN(http_port_, listeners_.ServeHttp(address, probes_));
  env_.log.Info("scrim-controller {} serves HTTP on {}", Version(), address.ToString());
  const EnabledComponents& enabled = config_.controller.options.enabled;
  if (enabled.gateway) RETURN_IF_ERROR(OpenXdsPort());
  if (enabled.apiserver) RETURN_IF_ERROR(OpenHttpsPort());
  return {};
}

Result<void> ControllerProcess::OpenXdsPort() {
  RETURN_IF_ERROR(ServeXdsWith(config_.xds_tls));
  env_.log.Info("it serves xDS on {}", config_.options.xds_address);
  if (config_.xds_tls == Tls()) return {};
  xds_reloader_.emplace(env_, [this]() -> Result<void> {
    ASSIGN_OR_RETURN(const Tls tls, config_.options.xds_tls.Load(files_, ""));
    return ServeXdsWith(tls);
  });
  return {};
}

// New certificates get a new listener. Every client must then repeat its TLS handshake, so one
// whose CA was withdrawn gets no more configuration, which may hold private keys.
Result<void> ControllerProcess::ServeXdsWith(const Tls& tls) {
  if (xds_port_ && tls == xds_tls_) return {};
  if (xds_port_) env_.log.Info("the certificates of xDS have changed; clients will reconnect");
  xds_port_ = {};
  xds_tls_ = tls;
  const auto on_stream = std::bind_front(&Controller::ServeXds, &controller_);
  ASSIGN_OR_RETURN(xds_port_, listeners_.ServeXds(config_.options.xds_address, tls, on_stream));
  return {};
}

Result<void> ControllerProcess::OpenHttpsPort() {
  const HostPort& address = config_.options.apiserver_address;
  ASSIGN_OR_RETURN(https_port_, listeners_.ServeHttps(address, https_tls_, controller_));
  env_.log.Info("it serves Kubernetes's API server on {}", address.ToString());
  if (config_.apiserver_tls == Tls()) return {};
  https_reloader_.emplace(env_, [this]() -> Result<void> {
    ASSIGN_OR_RETURN(https_tls_, config_.options.apiserver_tls.Load(files_, ""));
    return {};
  });
  return {};
}

void ControllerProcess::Stop() {
  env_.log.Info("stopping");
  const Task on_stopped = [this] {
    controller_stopped_ = true;
    ExitIfStopped();
  };
  controller_.Stop(on_stopped);
  stop_timeout_ = env_.runtime.After(kStopTimeout, on_stopped);
  if (!envoy_drainer_) return;
  envoy_drainer_->Start([this] {
    envoy_drained_ = true;
    ExitIfStopped();
  });
}

void ControllerProcess::ExitIfStopped() {
  const bool draining = envoy_drainer_ && !envoy_drained_;
  if (controller_stopped_ && !draining) process_.Exit({});
}

}  // namespace scrim::app
