#include "app/allocator/allocator_process.h"

namespace scrim::app {

AllocatorProcess::AllocatorProcess(const Dependencies& dependencies,
                                   const AllocatorOptions& options)
    : dependencies_(dependencies),
      options_(options),
      servers_(dependencies.env, dependencies.api, {{model::kGameServers}}, model::ReadGameServer),
      nodes_(dependencies.env, dependencies.api, {{kube::kNodes}}, model::ReadNode),
      allocator_(dependencies.env, dependencies.api, options.gates),
      service_(dependencies.env.log, allocator_,
               {allocator_service::CodeOfUnallocatedStatus(options.unallocated_status),
                [this] { return synced(); }, [this] { return ready(); }}),
      probes_(dependencies.env.metrics, [this] { return ready(); }) {
  allocator_.Start(servers_, nodes_);
  termination_ = dependencies_.process.OnTermination([this] {
    if (shutdown_delay_) return;
    // More than once, since the load balancer may send a client back here at first.
    sending_away_ =
        dependencies_.env.runtime.Every(2s, [this] { dependencies_.listeners.SendClientsAway(); });
    shutdown_delay_ = dependencies_.env.runtime.After(options_.shutdown_delay, [this] { Stop(); });
  });
  Result<void> opened = LoadCertificates().and_then([this] { return OpenPorts(); });
  if (!opened) dependencies_.process.Exit(std::move(opened));
  if (!options.disable_tls)
    reloader_.emplace(dependencies.env, [this] { return LoadCertificates(); });
}

Result<void> AllocatorProcess::LoadCertificates() {
  Log& log = dependencies_.env.log;
  ASSIGN_OR_RETURN(AllocatorCertificates loaded,
                   AllocatorCertificates::Load(options_, dependencies_.files));
  if (loaded.skipped_files != certificates_.skipped_files) {
    for (const std::string& problem : loaded.skipped_files)
      log.Warn("skipping a client CA: {}", problem);
  }
  if (!ports_.empty() && loaded.tls != certificates_.tls) log.Info("the certificates have changed");
  certificates_ = std::move(loaded);
  return {};
}

Result<void> AllocatorProcess::OpenPorts() {
  Log& log = dependencies_.env.log;
  AllocatorListeners& listeners = dependencies_.listeners;
  ASSIGN_OR_RETURN(ports_.emplace_back(), listeners.ServeHttp(options_.probe_address, probes_));
  for (const std::int64_t port : std::set{options_.http_port, options_.grpc_port}) {
    if (port <= 0) continue;
    const HostPort address{options_.bind_address, static_cast<int>(port)};
    ASSIGN_OR_RETURN(ports_.emplace_back(),
                     listeners.ServeGrpcAndRest(address, certificates_.tls, service_, service_));
    log.Info("scrim-allocator {} serves gRPC and REST on {}", Version(), address.ToString());
  }
  if (certificates_.tls.ca.empty()) log.Info("mutual TLS is off, so any client may allocate");
  return {};
}

void AllocatorProcess::Stop() {
  dependencies_.env.log.Info("stopping");
  dependencies_.listeners.SendClientsAway();
  const Task exit = [this] { dependencies_.process.Exit({}); };
  allocator_.Drain(exit);
  stop_timeout_ = dependencies_.env.runtime.After(kStopTimeout, exit);
}

}  // namespace scrim::app
