#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "base/flags.h"
#include "io/os/subprocess.h"

namespace scrim::io {

/// Text that is given inline, or in a file that may be replaced.
struct Source {
  std::string text;
  std::string path;
};

struct ExecPlugin {
  Command command;  // With KUBERNETES_EXEC_INFO.
  std::string api_version;
  std::string install_hint;
};

/// Where an API server is, and who we are to it.
struct ClusterConfig {
  bool tls = true;
  HostPort address;
  std::string path_prefix;
  std::string server_name;  // What its certificate must name, if not the host.
  bool skip_verification = false;
  Source ca;  // With none, the system's are used.

  Source token;
  Source certificate;
  Source key;
  std::optional<ExecPlugin> exec;
  std::string impersonated_user;
  Strings impersonated_groups;

  std::string ns = "default";
  std::string origin;  // For messages: `user "admin" in /etc/kubeconfig`.
};

/// Reads kubeconfig files, merged as kubectl does: the first to define a name wins. An empty
/// `context` means the current one.
Result<ClusterConfig> ReadKubeconfig(Files& files, const Strings& paths,
                                     const std::string& context);

struct ClusterFlags {
  std::string kubeconfig;
  std::string context;
  bool pod_first = false;  // Whether a Pod's service account, if there is one, beats the rest.

  void AddTo(Flags& flags);

  /// From the first of `--kubeconfig`, KUBECONFIG, the Pod's service account and ~/.kube/config.
  Result<ClusterConfig> Load(Files& files) const;
};

}  // namespace scrim::io
