#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "base/tls.h"
#include "io/kube/cluster_config.h"

namespace scrim::io {

struct Identity {
  std::string token;
  Tls tls;

  bool operator==(const Identity&) const = default;
};

/// Keeps what a ClusterConfig points to fresh. Any thread may use it.
class Credentials : Pinned {
 public:
  /// Files are read again after `file_period`. The arguments outlive it.
  Credentials(const ClusterConfig& config, Files& files, Duration file_period)
      : config_(config), files_(files), file_period_(file_period) {}

  /// Checks the files. It runs no plugin.
  Result<Identity> ReadFiles() const;

  /// May block on a plugin. A file that can no longer be read keeps its last content.
  Result<Identity> Get();

  /// The server has refused this one. The next Get reads the files and runs the plugin again.
  void Reject(const Identity& identity);

  /// Ends a plugin that is running, and any later one.
  void Abandon() { abandoned_ = true; }

  bool plugin_running() const { return plugin_running_; }

 private:
  using Clock = std::chrono::system_clock;

  Result<void> RunPlugin(const ExecPlugin& plugin);

  const ClusterConfig& config_;
  Files& files_;
  Duration file_period_;
  std::atomic<bool> abandoned_ = false;
  std::atomic<bool> plugin_running_ = false;

  std::mutex mutex_;
  std::optional<Identity> from_files_;
  std::chrono::steady_clock::time_point files_due_;
  Identity from_plugin_;
  Time plugin_due_;
  Identity last_given_;
};

}  // namespace scrim::io
