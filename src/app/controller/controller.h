#pragma once

#include <memory>
#include <string>

#include "app/controller/controller_options.h"
#include "base/env.h"
#include "kube/api.h"
#include "locality/node_labels.h"
#include "xds/sink.h"

namespace scrim::app {

/// One replica of `scrim-controller`, built from interfaces: the same in production and in a
/// simulation. It starts when it is made; destroying it is a crash.
class Controller : Pinned {
 public:
  /// All of these outlive the Controller.
  struct Parts {
    Env env;
    kube::Api& api;
    locality::NodeLabels& nodes;
    Files& files;
  };

  /// `identity` tells this replica from the others.
  Controller(const Parts& parts, const ControllerConfig& config, const std::string& identity);
  ~Controller();

  void ServeXds(std::unique_ptr<xds::Sink> sink);

  /// Whether it has seen the whole cluster, and so answers xDS requests, and is not stopping.
  bool ready() const;

  /// Hands the Lease over. `done` runs when it is safe to destroy the Controller.
  void Stop(Task done);

 private:
  struct Components;
  std::unique_ptr<Components> components_;
};

}  // namespace scrim::app
