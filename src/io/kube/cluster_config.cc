#include "io/kube/cluster_config.h"

#include <filesystem>

#include "io/os/program.h"

namespace scrim::io {
namespace {

bool Exists(const std::string& path) {
  std::error_code ignored;
  return !path.empty() && std::filesystem::exists(path, ignored);
}

Result<ClusterConfig> InCluster(Files& files, const std::string& host) {
  const std::string folder = "/var/run/secrets/kubernetes.io/serviceaccount/";
  const auto port = ParseInt(EnvironmentVariable("KUBERNETES_SERVICE_PORT"));
  if (!port) return Fail("KUBERNETES_SERVICE_HOST is set, but KUBERNETES_SERVICE_PORT is no port");
  for (const char* name : {"token", "ca.crt"}) {
    if (const auto text = files.Read(folder + name); !text) {
      return Fail("{}; is automountServiceAccountToken off for this Pod?", text.error().message);
    }
  }
  return ClusterConfig{
      .address = {host, static_cast<int>(*port)},
      .ca = {.path = folder + "ca.crt"},
      .token = {.path = folder + "token"},
      .ns = std::string(Trim(files.Read(folder + "namespace").value_or("default"))),
      .origin = "the Pod's service account"};
}

}  // namespace

void ClusterFlags::AddTo(Flags& flags) {
  flags.Section("Kubernetes");
  flags.Add("--kubeconfig FILE",
            "Instead of KUBECONFIG, the Pod's service account or ~/.kube/config", kubeconfig);
  flags.Add("--context NAME", "Instead of the kubeconfig's current context", context);
}

Result<ClusterConfig> ClusterFlags::Load(Files& files) const {
  const std::string host = EnvironmentVariable("KUBERNETES_SERVICE_HOST");
  if (pod_first && !host.empty()) {
    if (Result<ClusterConfig> config = InCluster(files, host)) return config;
  }
  if (!kubeconfig.empty()) return ReadKubeconfig(files, {kubeconfig}, context);
  if (const std::string list = EnvironmentVariable("KUBECONFIG"); !list.empty()) {
    Strings paths = Split(list, ':');
    std::erase_if(paths, [](const std::string& path) { return !Exists(path); });
    if (paths.empty()) return Fail("none of the files in KUBECONFIG exists: {}", list);
    return ReadKubeconfig(files, paths, context);
  }
  if (!host.empty() && context.empty()) return InCluster(files, host);
  const std::string usual = EnvironmentVariable("HOME") + "/.kube/config";
  if (!Exists(usual))
    return Fail(
        "there is no cluster to talk to: give --kubeconfig, set KUBECONFIG, or run in a Pod");
  return ReadKubeconfig(files, {usual}, context);
}

}  // namespace scrim::io
