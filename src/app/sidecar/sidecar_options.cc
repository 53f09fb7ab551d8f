#include "app/sidecar/sidecar_options.h"

#include "base/error_list.h"
#include "kube/names.h"
#include "sdk/conformance_check.h"

namespace scrim::app {
namespace {

constexpr std::int64_t kMaxSeconds = 365 * 24h / 1s;

Flags::Setter SetCalls(Strings& calls) {
  return [&calls](const std::string& list) -> Result<void> {
    const Strings known = sdk::ConformanceCheck::CallNames();
    calls = list.empty() ? Strings() : Split(list, ',');
    for (const std::string& name : calls) {
      if (std::ranges::count(known, name) == 0)
        return Fail("unknown call {}{}", Quote(name), Suggest(name, known));
    }
    return {};
  };
}

}  // namespace

void SidecarOptions::AddTo(Flags& flags) {
  flags.Add("--address HOST", "Serve gRPC and REST here; empty is every interface", address);
  flags.FallBackToEnvironment("ADDRESS");
  flags.Add("--grpc-port PORT", "The port of gRPC", grpc_port, 1, 65535);
  flags.FallBackToEnvironment("GRPC_PORT");
  flags.Add("--http-port PORT", "The port of REST", http_port, 1, 65535);
  flags.FallBackToEnvironment("HTTP_PORT");
  flags.AddSwitch("--legacy-ports", "Also serve on 59357 and 59358, as SDKs of 2018 expect",
                  legacy_ports);
  flags.FallBackToEnvironment("LEGACY_PORTS");
  gates.AddTo(flags);
  flags.Add("--log-level LEVEL", "Error, Warn, Info, Debug or Trace", log_level);
  flags.FallBackToEnvironment("LOG_LEVEL");
  flags.Add("--delay SECONDS", "Wait before starting", delay_seconds, 0, kMaxSeconds);
  flags.FallBackToEnvironment("DELAY");

  flags.Section("In a cluster");
  flags.Add("--gameserver-name NAME", "The GameServer", server.name);
  flags.FallBackToEnvironment("GAMESERVER_NAME");
  flags.Add("--pod-namespace NAME", "Its namespace", server.ns);
  flags.FallBackToEnvironment("POD_NAMESPACE");
  flags.Add("--kubeconfig FILE", "Used outside a Pod, as KUBECONFIG and ~/.kube/config are",
            kubeconfig);
  flags.Add("--health-address HOST", "Serve the probes here; empty is every interface",
            health_address);
  flags.FallBackToEnvironment("HEALTH_ADDRESS");
  flags.Add("--health-port PORT", "Their port", health_port, 1, 65535);
  flags.FallBackToEnvironment("HEALTH_PORT");
  flags.Add("--request-rate-limit DURATION", "Gather calls for this long before a write",
            batch_period);
  flags.FallBackToEnvironment("REQUEST_RATE_LIMIT");
  flags.Add("--journal-folder FOLDER", "Keep calls here until they are stored, in case of a crash",
            journal_folder);
  flags.FallBackToEnvironment("JOURNAL_FOLDER");
  flags.AddSwitch("--graceful-termination",
                  "As a plain container, outlast SIGTERM until Shutdown (default true)",
                  graceful_termination);

  flags.Section("On a developer's machine");
  flags.AddSwitch("--local", "Keep the GameServer in memory", local);
  flags.FallBackToEnvironment("LOCAL");
  flags.Add("-f,--file FILE", "Take it from this YAML or JSON, and again when that changes", file);
  flags.FallBackToEnvironment("FILE");
  flags.Add("--test CALLS", "Run locally, and fail unless just these calls are made",
            SetCalls(test));
  flags.FallBackToEnvironment("TEST");
  flags.Add("--sdk-name NAME", "Name the SDK under test in the log", sdk_name);
  flags.FallBackToEnvironment("SDK_NAME");
  flags.Add("--timeout SECONDS", "Exit after this long; 0 is never", timeout_seconds, 0,
            kMaxSeconds);
  flags.FallBackToEnvironment("TIMEOUT");
}

Result<void> SidecarOptions::Check() const {
  ErrorList errors;
  if (grpc_port == http_port) errors.Add("--grpc-port and --http-port must differ");
  if (!in_cluster()) return errors.ToResult();
  if (health_port == grpc_port || health_port == http_port)
    errors.Add("--health-port must differ from --grpc-port and --http-port");
  if (server.name.empty() || server.ns.empty()) {
    errors.Add(
        "in a cluster, GAMESERVER_NAME and POD_NAMESPACE must be set; elsewhere, give --local");
  } else if (!kube::IsDnsSubdomain(server.name) || !kube::IsDnsLabel(server.ns)) {
    errors.Add(fmt::format("{} is no valid namespace and name", Quote(server.ToString())));
  }
  return errors.ToResult();
}

void SidecarOptions::WarnOfUnused(const Flags& flags, Log& log) const {
  const Strings unused =
      in_cluster() ? Strings{"--file", "--sdk-name", "--timeout"}
                   : Strings{"--gameserver-name", "--pod-namespace",      "--kubeconfig",
                             "--health-port",     "--request-rate-limit", "--graceful-termination",
                             "--journal-folder",  "--health-address"};
  for (const std::string& flag : unused) {
    if (flags.Given(flag))
      log.Warn("{} has no effect {} --local or --test", flag, in_cluster() ? "without" : "with");
  }
}

}  // namespace scrim::app
