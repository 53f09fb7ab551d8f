#include "app/controller/gateway_options.h"

#include "base/error_list.h"
#include "base/yaml/document.h"
#include "kube/names.h"

namespace scrim::app {
namespace {

Result<gateway::Whitelist> LoadWhitelist(Files& files, const std::string& path) {
  return ReadDocument(files, path)
      .and_then([](const Document& document) { return document.As(gateway::ReadWhitelist); })
      .map_error([](const Error& error) { return Error{"--whitelist-file: " + error.message}; });
}

}  // namespace

void GatewayOptions::AddTo(Flags& flags) {
  flags.Section("Gateway");
  flags.AddRepeated(
      "--gateway-namespace NAME",
      "Route its Services; repeatable, * for all. The first gets the short names (default default)",
      [this, given = false](const std::string& ns) mutable -> Result<void> {
        if (ns != gateway::kAllNamespaces && !kube::IsDnsLabel(ns)) {
          return Fail("{} is not a namespace's name or *; repeat the flag to give several",
                      Quote(ns));
        }
        if (!given) settings.namespaces.clear();  // The first one replaces the default.
        given = true;
        settings.namespaces.push_back(ns);
        return {};
      });
  flags.AddSwitch("--master", "Also give home Services the name <name>.master.svc",
                  settings.master);
  const auto set_cluster_domain = [this](std::string domain) -> Result<void> {
    if (domain.ends_with('.')) domain.pop_back();
    if (!kube::IsDnsSubdomain(domain)) return Fail("{} is not a lower-case domain", Quote(domain));
    settings.cluster_domain = domain;
    return {};
  };
  flags.Add("--cluster-domain DOMAIN", "Services also answer to <name>.<namespace>.svc.DOMAIN",
            set_cluster_domain, settings.cluster_domain);
  const auto set_domain = [this](const std::string& domain) -> Result<void> {
    if (!kube::IsDnsSubdomain(domain) || domain == "svc")
      return Fail("{} is not a lower-case domain other than svc", Quote(domain));
    settings.game_domain = domain;
    return {};
  };
  flags.Add("--gameserver-domain DOMAIN",
            "Route <name>.<namespace>.DOMAIN to GameServers that ask for it", set_domain,
            "gs, if gameservers is enabled");
  const auto set_source = [this](const std::string& source) -> Result<void> {
    if (source != "endpointslices" && source != "endpoints")
      return Fail("{} is not one of endpointslices, endpoints", Quote(source));
    settings.endpoints_source = source == "endpoints" ? gateway::EndpointsSource::kEndpoints
                                                      : gateway::EndpointsSource::kEndpointSlices;
    return {};
  };
  flags.Add("--endpoints-source KIND", "endpointslices or endpoints", set_source, "endpointslices");
  flags.Add("--whitelist-file FILE", "The only hosts and ports that may get traffic",
            whitelist_file);
  flags.AddSwitch("--allow-local-external-names",
                  "Let ExternalName lead to loopback and link-local addresses",
                  settings.allow_local_external_names);
  flags.Add("--idle-timeout DURATION", "End a request that is silent for this long; 0 never does",
            settings.idle_timeout);
  flags.Add("--internal-address IP:PORT", "Envoy's internal listener", settings.internal_address);
  flags.Add("--internal-tls-address IP:PORT", "Its TLS twin, with --internal-cert",
            settings.internal_tls_address);
  flags.Add("--external-address IP:PORT", "Envoy's external listener", settings.external_address);
  flags.Add("--external-trusted-hops N", "Proxies before it, each of which adds to X-Forwarded-For",
            settings.trusted_hops, 0, 16);
  flags.AddSwitch("--external-trust-caller-header",
                  "A proxy before it sets Kuscia-Source, and nobody else can reach it",
                  settings.trust_caller_header);
  flags.AddSwitch("--access-log", "Have Envoy print a line of JSON for each request",
                  settings.access_log);
  const auto set_roots = [this](const std::string& path) -> Result<void> {
    if (!path.starts_with('/')) return Fail("{} is not an absolute path", Quote(path));
    settings.system_roots = path;
    return {};
  };
  flags.Add("--envoy-system-roots PATH",
            "The CAs, where Envoy runs, that verify an ExternalName without --upstream-ca",
            set_roots, settings.system_roots);
  upstream.AddTo(flags, "Envoy's client certificate; turns TLS on towards every host",
                 "Verify hosts against this CA");
  const std::string mutual = "Require client certificates from this CA, and name callers by them";
  internal.AddTo(flags, "Add an internal TLS listener with this certificate", mutual);
  external.AddTo(flags, "Serve TLS on the external listener with this certificate", mutual);
}

Result<gateway::Certificates> GatewayOptions::LoadCertificates(Files& files) const {
  ErrorList errors;
  gateway::Certificates certificates{errors.Collect(upstream.Load(files, folder)),
                                     errors.Collect(internal.Load(files, folder)),
                                     errors.Collect(external.Load(files, folder))};
  RETURN_IF_ERROR(errors.ToResult());
  return certificates;
}

Result<gateway::GatewaySettings> GatewayOptions::Load(Files& files) const {
  ErrorList errors;
  gateway::GatewaySettings loaded = settings;
  if (!whitelist_file.empty())
    loaded.whitelist = errors.Collect(LoadWhitelist(files, ResolvePath(folder, whitelist_file)));
  loaded.certificates = errors.Collect(LoadCertificates(files));

  if (settings.trust_caller_header && !external.ca.empty())
    errors.Add(
        "--external-ca names callers by their certificates; leave out "
        "--external-trust-caller-header");
  // A GameServer's name may hold dots, so it could take a Service's, and Envoy would reject all
  // routes.
  const std::string games =
      settings.game_domain.empty() ? gateway::kDefaultGameDomain : settings.game_domain;
  if ((".svc." + settings.cluster_domain).ends_with("." + games)) {
    errors.Add(
        fmt::format("the Services' names under --cluster-domain {} are within --gameserver-domain "
                    "{}; change the latter",
                    settings.cluster_domain, games));
  }

  const bool has_internal_tls = !internal.certificate.empty();
  if (!has_internal_tls &&
      settings.internal_tls_address != gateway::GatewaySettings().internal_tls_address) {
    errors.Add("--internal-tls-address needs --internal-cert and --internal-key");
  }
  std::vector<HostPort> addresses{settings.internal_address, settings.external_address};
  if (has_internal_tls) addresses.push_back(settings.internal_tls_address);
  if (std::set(addresses.begin(), addresses.end()).size() != addresses.size()) {
    errors.Add("--internal-address, --internal-tls-address and --external-address must differ");
  }
  RETURN_IF_ERROR(errors.ToResult());
  return loaded;
}

}  // namespace scrim::app
