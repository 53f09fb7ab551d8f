#pragma once

#include <memory>

#include "app/sidecar/sidecar.h"
#include "sdk/sdk_service.h"

namespace scrim::app {

/// What differs between a sidecar in a cluster and one on a developer's machine: where the
/// GameServer is, when serving starts, and how the process ends.
class SidecarMode : NonCopyable {
 public:
  /// Called at most once, possibly while the SidecarMode is being constructed.
  using OpenPorts = std::function<void(sdk::SdkService&)>;

  virtual ~SidecarMode() = default;

  /// Handles SIGTERM, and calls Process::Exit at once or later.
  virtual void Terminate() = 0;
};

// The arguments outlive the SidecarMode, and `dependencies.env` logs to `log`.
std::unique_ptr<SidecarMode> RunLocally(const Sidecar::Dependencies& dependencies,
                                        const SidecarOptions& options, FilteredLog& log,
                                        const SidecarMode::OpenPorts& open_ports);
std::unique_ptr<SidecarMode> RunInCluster(const Sidecar::Dependencies& dependencies,
                                          const SidecarOptions& options,
                                          SidecarMode::OpenPorts open_ports);

}  // namespace scrim::app
