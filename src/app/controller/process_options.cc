#include "app/controller/process_options.h"

#include "base/error_list.h"

namespace scrim::app {
namespace {

constexpr std::string_view kUnixScheme = "unix:";

/// From `unix:/PATH` or `unix:///PATH`.
Result<std::string> SocketPath(const std::string& text) {
  constexpr std::size_t kMaxPathBytes = 107;
  if (!text.starts_with("unix:/")) return Fail("{} is not unix: and an absolute path", Quote(text));
  std::string path = ResolvePath("", text.substr(kUnixScheme.size()));
  if (path.size() > kMaxPathBytes)
    return Fail("a socket's path takes at most {} bytes", kMaxPathBytes);
  return path;
}

Result<std::string> XdsAddress(const std::string& text) {
  if (!text.starts_with(kUnixScheme)) return ParseListenAddress(text).map(&HostPort::ToString);
  return SocketPath(text).map([](const std::string& path) { return "unix:" + path; });
}

}  // namespace

void ProcessOptions::AddTo(Flags& flags) {
  flags.Section("Probes and metrics");
  flags.Add("--http-address IP:PORT", "Serve /healthz, /readyz and /metrics here", http_address);
  flags.Add("--stop-delay DURATION",
            "Stay ready for this long after SIGTERM, for a load balancer to notice", stop_delay);
  flags.Section("xDS");
  flags.Add(
      "--xds-address ADDRESS", "Serve ADS here: IP:PORT or unix:PATH",
      [this](const std::string& text) -> Result<void> {
        ASSIGN_OR_RETURN(xds_address, XdsAddress(text));
        return {};
      },
      xds_address);
  xds_tls.AddTo(flags, "Serve it over TLS with this certificate",
                "Serve only clients with a certificate from this CA");
  flags.Add("--envoy-admin unix:PATH",
            "On SIGTERM, first drain the Envoy that has this admin socket",
            [this](const std::string& text) -> Result<void> {
              ASSIGN_OR_RETURN(envoy_admin, SocketPath(text));
              return {};
            });
  flags.Section("API server");
  flags.Add("--apiserver-address IP:PORT", "Serve Kubernetes's own API server here",
            apiserver_address);
  apiserver_tls.AddTo(flags, "With this certificate, for SERVICE.NAMESPACE.svc", "");
}

Result<ProcessConfig> ProcessConfig::Load(const ControllerOptions& controller,
                                          const ProcessOptions& options, Files& files) {
  ErrorList errors;
  ProcessConfig config{.options = options};
  config.controller = errors.Collect(ControllerConfig::Load(controller, files));
  config.xds_tls = errors.Collect(options.xds_tls.Load(files, ""));
  // Without a CA the stream may be encrypted, but anyone who connects would get the keys.
  const bool xds_is_private =
      !options.xds_tls.ca.empty() || options.xds_address.starts_with(kUnixScheme);
  const GatewayOptions& gateway = controller.gateway;
  for (const TlsFiles* tls : {&gateway.upstream, &gateway.internal, &gateway.external}) {
    if (tls->key.empty() || xds_is_private) continue;
    errors.Add(fmt::format(
        "--{}-key is sent to Envoy over xDS, so it needs a Unix socket for --xds-address, or "
        "else --xds-cert, --xds-key and --xds-ca",
        tls->name));
  }
  const EnabledComponents& enabled = controller.enabled;
  if (enabled.gateway && options.xds_address == options.http_address.ToString())
    errors.Add("--xds-address and --http-address must differ");
  if (!enabled.gateway && !options.envoy_admin.empty())
    errors.Add("--envoy-admin needs the component gateway");
  config.apiserver_tls = errors.Collect(options.apiserver_tls.Load(files, ""));
  if (enabled.apiserver && options.apiserver_tls.certificate.empty())
    errors.Add(
        "the component apiserver needs --apiserver-cert and --apiserver-key; or leave it out of "
        "--enable");
  RETURN_IF_ERROR(errors.ToResult());
  return config;
}

}  // namespace scrim::app
