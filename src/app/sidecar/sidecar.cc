#include "app/sidecar/sidecar.h"

#include "app/sidecar/sidecar_mode.h"
#include "sdk/grpc_handler.h"
#include "sdk/rest_handler.h"

namespace scrim::app {
namespace {

/// Serves the SDK on its gRPC and REST ports.
class SdkListeners : NonCopyable {
 public:
  explicit SdkListeners(sdk::SdkService& service) : service_(service) {}

  Result<void> OpenPorts(Ports& ports, const SidecarOptions& options) {
    const auto at = [&options](std::int64_t port) {
      return HostPort{options.address, static_cast<int>(port)};
    };
    RETURN_IF_ERROR(KeepOpen(ports.ServeGrpc(at(options.grpc_port), grpc_)));
    RETURN_IF_ERROR(KeepOpen(ports.ServeHttp(at(options.http_port), rest_)));
    if (options.legacy_ports && options.grpc_port != SidecarOptions::kLegacyGrpcPort) {
      RETURN_IF_ERROR(KeepOpen(ports.ServeGrpc(at(SidecarOptions::kLegacyGrpcPort), grpc_)));
    }
    if (options.legacy_ports && options.http_port != SidecarOptions::kLegacyHttpPort) {
      RETURN_IF_ERROR(KeepOpen(ports.ServeHttp(at(SidecarOptions::kLegacyHttpPort), legacy_rest_)));
    }
    return {};
  }

 private:
  Result<void> KeepOpen(Result<Handle> port) {
    ASSIGN_OR_RETURN(listeners_.emplace_back(), std::move(port));
    return {};
  }

  sdk::SdkService& service_;
  sdk::GrpcHandler grpc_{service_};
  sdk::RestHandler rest_{service_, sdk::ProtocolVersion::kCurrent};
  sdk::RestHandler legacy_rest_{service_, sdk::ProtocolVersion::kLegacy};
  std::vector<Handle> listeners_;
};

/// The kubelet's probes. Their port opens before the Kubernetes API has answered, or a slow API
/// would get the sidecar and its game killed.
struct ProbeHandler final : http::Handler {
  Future<http::Response> Serve(const http::Request& request) override {
    if (health != nullptr) return health->Serve(request);
    return http::Response{200, "ok"};
  }

  http::Handler* health = nullptr;  // Null until the game can ping.
};

}  // namespace

struct Sidecar::Components {
  Components(const Dependencies& given, SidecarOptions its_options)
      : options(std::move(its_options)),
        log(given.env.log, ParseLogLevel(options.log_level).value_or(Severity::kInfo)),
        dependencies{{given.env.runtime, log, given.env.metrics},
                     given.process,
                     given.ports,
                     given.files,
                     given.api} {
    if (!ParseLogLevel(options.log_level))
      log.Warn("{} is no log level, so it is Info", Quote(options.log_level));
    termination = dependencies.process.OnTermination([this] {
      if (mode == nullptr) return dependencies.process.Exit({});
      mode->Terminate();
    });
    delay = dependencies.env.runtime.After(1s * options.delay_seconds, [this] { Start(); });
  }

  void Start() {
    const auto open_ports = [this](sdk::SdkService& service) { OpenPorts(service); };
    if (!options.in_cluster()) {
      mode = RunLocally(dependencies, options, log, open_ports);
      return;
    }
    Result<Handle> port = dependencies.ports.ServeHttp(
        {options.health_address, static_cast<int>(options.health_port)}, probes);
    if (!port) return dependencies.process.Exit(tl::unexpected(port.error()));
    probe_port = std::move(*port);
    mode = RunInCluster(dependencies, options, open_ports);
  }

  void OpenPorts(sdk::SdkService& service) {
    listeners.emplace(service);
    if (Result<void> opened = listeners->OpenPorts(dependencies.ports, options); !opened) {
      listeners.reset();  // Otherwise the ports that did open would take calls until the exit.
      return dependencies.process.Exit(std::move(opened));
    }
    probes.health = &service.probe_handler();
    log.Info("scrim-sidecar {} serves gRPC on port {} and REST on port {}", Version(),
             options.grpc_port, options.http_port);
  }

  SidecarOptions options;
  FilteredLog log;
  Dependencies dependencies;
  std::unique_ptr<SidecarMode> mode;
  std::optional<SdkListeners> listeners;
  ProbeHandler probes;
  Handle probe_port;
  Timer delay;
  Handle termination;
};

Sidecar::Sidecar(const Dependencies& dependencies, const SidecarOptions& options)
    : components_(std::make_unique<Components>(dependencies, options)) {}

Sidecar::~Sidecar() = default;

}  // namespace scrim::app
