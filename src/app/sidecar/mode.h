#pragma once

#include <memory>

#include "app/sidecar/sidecar.h"
#include "sdk/service.h"

namespace scrim::app {

/// What differs between a sidecar in a cluster and one on a developer's machine: where the
/// GameServer is, when serving starts, and how the process ends.
class Mode : Pinned {
 public:
  /// Opens the ports. It is called at most once, possibly while the Mode is being made.
  using Open = std::function<void(sdk::Service&)>;

  virtual ~Mode() = default;

  /// On SIGTERM. It leads to Process::Exit.
  virtual void Terminate() = 0;
};

// The arguments outlive the Mode, and `parts.env` logs to `log`.
std::unique_ptr<Mode> RunLocally(const Sidecar::Parts& parts, const SidecarOptions& options,
                                 FilteredLog& log, const Mode::Open& open);
std::unique_ptr<Mode> RunInCluster(const Sidecar::Parts& parts, const SidecarOptions& options,
                                   Mode::Open open);

}  // namespace scrim::app
