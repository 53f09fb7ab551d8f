#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "base/tls.h"
#include "io/kube/cluster_config.h"

namespace scrim::io {

struct ClientIdentity {
  std::string token;
  Tls tls;

  bool operator==(const ClientIdentity&) const = default;
};

/// Supplies current credentials from a ClusterConfig's files and exec plugin. It is thread-safe.
class CredentialProvider : NonCopyable {
 public:
  /// Files are read again after `file_period`. `config` and `files` must outlive this object.
  CredentialProvider(const ClusterConfig& config, Files& files, Duration file_period)
      : config_(config), files_(files), file_period_(file_period) {}

  /// Reads and validates the files, without running a plugin.
  Result<ClientIdentity> ReadFiles() const;

  /// May block on a plugin. A file that can no longer be read keeps its last content.
  Result<ClientIdentity> Get();

  /// Reports that the server refused `identity`. The next Get rereads files and reruns the plugin.
  void Reject(const ClientIdentity& identity);

  /// Kills the plugin if it is running, and whenever it is started later.
  void CancelPlugin() { plugin_cancelled_ = true; }

  bool plugin_running() const { return plugin_running_; }

 private:
  using Clock = std::chrono::system_clock;

  Result<void> RunPlugin(const ExecPlugin& plugin);

  const ClusterConfig& config_;
  Files& files_;
  Duration file_period_;
  std::atomic<bool> plugin_cancelled_ = false;
  std::atomic<bool> plugin_running_ = false;

  std::mutex mutex_;
  std::optional<ClientIdentity> from_files_;
  std::chrono::steady_clock::time_point files_expiry_;
  ClientIdentity from_plugin_;
  Time plugin_expiry_;
  ClientIdentity last_returned_;
};

}  // namespace scrim::io
