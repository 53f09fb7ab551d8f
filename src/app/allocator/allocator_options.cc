#include "app/allocator/allocator_options.h"

#include "base/error_list.h"

namespace scrim::app {
namespace {

Result<void> AddClientCa(const std::string& path, Files& files, std::string& bundle) {
  ASSIGN_OR_RETURN(const std::string pem, files.Read(path));
  if (pem.empty() || !CheckTls({.ca = pem})) return Fail("{} is not a PEM certificate", path);
  bundle += pem + "\n";
  return {};
}

}  // namespace

void AllocatorOptions::AddTo(Flags& flags) {
  flags.Section("Serving");
  flags.Add("--http-port PORT", "Serve REST here", http_port, kPortOff, 65535);
  flags.FallBackToEnvironment("HTTP_PORT");
  flags.Add("--grpc-port PORT", "Serve gRPC here; it may be the same", grpc_port, kPortOff, 65535);
  flags.FallBackToEnvironment("GRPC_PORT");
  flags.Add("--bind-address IP", "Listen on this address", bind_address);
  flags.Add("--http-unallocated-status-code N", "The answer when no server matches, for gRPC too",
            unallocated_status, 100, 599);
  flags.FallBackToEnvironment("HTTP_UNALLOCATED_STATUS_CODE");
  gates.AddTo(flags);

  flags.Section("TLS");
  flags.Add("--tls-dir FOLDER", "Has the server's tls.crt and tls.key", tls_folder);
  flags.Add("--client-ca-dir FOLDER", "Each *.crt and *.pem here vouches for clients",
            client_ca_folder);
  flags.AddSwitch("--disable-mtls", "Serve any client", disable_mtls);
  flags.FallBackToEnvironment("DISABLE_MTLS");
  flags.AddSwitch("--disable-tls", "Serve any client, in cleartext", disable_tls);
  flags.FallBackToEnvironment("DISABLE_TLS");

  flags.Section("Probes and metrics");
  flags.Add("--http-address IP:PORT", "Serve /live, /ready and /metrics here", probe_address);
  flags.Add("--readiness-shutdown-duration DURATION",
            "After SIGTERM, serve for this long while unready", shutdown_delay);
  flags.FallBackToEnvironment("READINESS_SHUTDOWN_DURATION");
}

Result<void> AllocatorOptions::Check() const {
  ErrorList errors;
  if (http_port <= 0 && grpc_port <= 0) errors.Add("give --http-port or --grpc-port, or both");
  if (!IpAddress::Parse(bind_address))
    errors.Add(fmt::format("--bind-address: {} is not an IP address", Quote(bind_address)));
  return errors.ToResult();
}

Result<AllocatorCertificates> AllocatorCertificates::Load(const AllocatorOptions& options,
                                                          Files& files) {
  AllocatorCertificates loaded;
  if (options.disable_tls) return loaded;
  Tls& tls = loaded.tls;
  const Result<void> pair = [&]() -> Result<void> {
    ASSIGN_OR_RETURN(tls.certificate, files.Read(ResolvePath(options.tls_folder, "tls.crt")));
    ASSIGN_OR_RETURN(tls.key, files.Read(ResolvePath(options.tls_folder, "tls.key")));
    if (tls.certificate.empty()) return Fail("tls.crt is empty");
    return CheckTls(tls);
  }();
  if (!pair) return Fail("--tls-dir {}: {}", options.tls_folder, pair.error().message);
  if (options.disable_mtls) return loaded;

  const Result<Strings> paths = files.List(options.client_ca_folder);
  if (!paths) return Fail("--client-ca-dir: {}", paths.error().message);
  for (const std::string& path : *paths) {
    if (!path.ends_with(".crt") && !path.ends_with(".pem")) continue;
    const Result<void> added = AddClientCa(path, files, tls.ca);
    if (!added) loaded.skipped_files.push_back(added.error().message);
  }
  if (tls.ca.empty()) {
    return Fail("--client-ca-dir {} has no *.crt or *.pem file with a certificate",
                options.client_ca_folder);
  }
  return loaded;
}

}  // namespace scrim::app
