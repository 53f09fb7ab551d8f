#include "options.h"

#include "base/problems.h"

namespace scrim::cmd {

void ProcessOptions::AddTo(Flags& flags) {
  controller.AddTo(flags);
  flags.Section("Probes and metrics");
  flags.Add("--http-address IP:PORT", "Serve /healthz, /readyz and /metrics here", http_address);
  flags.Section("xDS");
  flags.Add("--xds-address IP:PORT", "Serve ADS here", xds_address);
  xds_tls.AddTo(flags, "Serve it over TLS with this certificate",
                "Serve only clients with a certificate from this CA");
  flags.Section("API server");
  flags.Add("--apiserver-address IP:PORT", "Serve Kubernetes's own API server here",
            apiserver_address);
  apiserver_tls.AddTo(flags, "With this certificate, for SERVICE.NAMESPACE.svc", "");
  cluster.AddTo(flags);
  flags.Add("--kube-qps N", "Requests a second to the API server", limits.rate, 1, 1'000'000);
  flags.Add("--kube-burst N", "Requests at once after a pause", limits.burst, 1, 1'000'000);
}

Result<ProcessConfig> ProcessConfig::Load(ProcessOptions options, const Flags& flags,
                                          io::AsioLoop& loop, Files& files) {
  Problems problems;
  ProcessConfig config;
  config.api = problems.Take(options.cluster.Load(files).and_then([&](io::ClusterConfig cluster) {
    if (!flags.Given("--lease-namespace")) options.controller.lease.ns = cluster.ns;
    return io::HttpApi::Make(loop, files, std::move(cluster), options.limits);
  }));
  config.controller = problems.Take(app::ControllerConfig::Load(options.controller, files));
  config.xds_tls = problems.Take(options.xds_tls.Load(files, ""));
  // Without a CA the stream may be encrypted, but anyone who connects would get the keys.
  const app::GatewayOptions& gateway = options.controller.gateway;
  for (const TlsFiles* tls : {&gateway.upstream, &gateway.internal, &gateway.external}) {
    if (tls->key.empty() || !options.xds_tls.ca.empty()) continue;
    problems.Add(fmt::format(
        "--{}-key is sent to Envoy over xDS, so it needs --xds-cert, --xds-key and --xds-ca",
        tls->name));
  }
  const app::Enabled& enabled = options.controller.enabled;
  if (enabled.gateway && options.xds_address == options.http_address)
    problems.Add("--xds-address and --http-address must differ");
  config.apiserver_tls = problems.Take(options.apiserver_tls.Load(files, ""));
  if (enabled.apiserver && options.apiserver_tls.certificate.empty())
    problems.Add(
        "the component apiserver needs --apiserver-cert and --apiserver-key; or leave it out of "
        "--enable");
  RETURN_IF_ERROR(problems.Check());
  return config;
}

}  // namespace scrim::cmd
