#pragma once

#include <memory>

#include "app/sidecar/sidecar_options.h"
#include "base/env.h"
#include "base/files.h"
#include "base/ports.h"
#include "base/process.h"
#include "kube/api.h"

namespace scrim::app {

/// `scrim-sidecar`, built from interfaces: the same in production and in a simulation. It starts
/// when it is constructed, and exits through `process`. Destroying it earlier simulates a crash.
class Sidecar : NonCopyable {
 public:
  /// All of these outlive the Sidecar.
  struct Dependencies {
    Env env;
    Process& process;
    Ports& ports;
    Files& files;
    kube::Api* api = nullptr;  // Needed only in a cluster.
  };

  /// `options` must have passed Check.
  Sidecar(const Dependencies& dependencies, const SidecarOptions& options);
  ~Sidecar();

 private:
  struct Components;
  std::unique_ptr<Components> components_;
};

}  // namespace scrim::app
