#pragma once

#include "allocator_service/service.h"
#include "app/allocator/allocator_options.h"
#include "app/process/certificate_reloader.h"
#include "app/process/probes_and_metrics_handler.h"
#include "base/process.h"

namespace scrim::app {

/// Opens the ports of `scrim-allocator`. A port is served until its Handle is dropped, and the
/// arguments must live that long. Each call fails if it cannot listen on the address.
class AllocatorListeners : NonCopyable {
 public:
  virtual ~AllocatorListeners() = default;

  virtual Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) = 0;

  /// In cleartext if `tls` is empty. New connections use its current value.
  virtual Result<Handle> ServeGrpcAndRest(const HostPort& address, const Tls& tls,
                                          rpc::Handler& grpc, http::Handler& rest) = 0;

  /// Asks the clients that are connected to that port to connect anew, after their open requests.
  virtual void SendClientsAway() = 0;
};

/// `scrim-allocator`, built from interfaces. It starts when it is constructed, and exits through
/// `process`. Destroying it earlier simulates a crash.
///
/// After SIGTERM it is unready, and serves for `--readiness-shutdown-duration`. Meanwhile it
/// asks its clients to connect anew, since a channel would otherwise stay with it. Then it refuses
/// new requests, and exits when it has answered the others.
class AllocatorProcess : NonCopyable {
 public:
  /// How long those last answers may take.
  static constexpr Duration kStopTimeout = 8s;

  /// All of these outlive the AllocatorProcess.
  struct Dependencies {
    Env env;
    kube::Api& api;
    Files& files;
    Process& process;
    AllocatorListeners& listeners;
  };

  /// `options` outlives it too.
  AllocatorProcess(const Dependencies& dependencies, const AllocatorOptions& options);

 private:
  bool synced() const { return servers_.synced() && nodes_.synced(); }
  bool ready() const { return synced() && !shutdown_delay_; }
  Result<void> LoadCertificates();
  Result<void> OpenPorts();
  void Stop();

  Dependencies dependencies_;
  const AllocatorOptions& options_;
  kube::Informer<model::GameServer> servers_;
  kube::Informer<model::Node> nodes_;
  allocation::Allocator allocator_;
  allocator_service::Service service_;
  ProbesAndMetricsHandler probes_;
  AllocatorCertificates certificates_;
  std::vector<Handle> ports_;
  std::optional<CertificateReloader> reloader_;
  Timer shutdown_delay_;
  Timer sending_away_;
  Timer stop_timeout_;
  Handle termination_;
};

}  // namespace scrim::app
