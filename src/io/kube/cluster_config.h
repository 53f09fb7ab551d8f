#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "base/flags.h"
#include "io/os/subprocess.h"

namespace scrim::io {

/// Text that is given inline, or in a file that may be replaced.
struct InlineOrFile {
  std::string text;
  std::string path;
};

struct ExecPlugin {
  ProcessCommand command;  // Its environment includes KUBERNETES_EXEC_INFO.
  std::string api_version;
  std::string install_hint;
};

/// An API server's address, and the credentials to use with it.
struct ClusterConfig {
  bool tls = true;
  HostPort address;
  std::string path_prefix;
  std::string server_name;  // The name that its certificate must have, if not the host.
  bool skip_verification = false;
  InlineOrFile ca;  // If empty, the system's CAs are used.

  InlineOrFile token;
  InlineOrFile certificate;
  InlineOrFile key;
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
  bool pod_first = false;  // Whether a Pod's service account, if any, takes precedence.

  void AddTo(Flags& flags);

  /// Uses the first available: `--kubeconfig`, KUBECONFIG, Pod service account, ~/.kube/config.
  Result<ClusterConfig> Load(Files& files) const;
};

}  // namespace scrim::io
