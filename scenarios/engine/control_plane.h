#pragma once

#include <memory>
#include <vector>

#include "scenarios/engine/replica.h"
#include "scenarios/engine/trace.h"

namespace scrim::scenarios {

/// `scrim-controller` as it is deployed: replicas of `controller`, with the gateway and the
/// GameServers, and replicas of `apiserver`.
class ControlPlane : Pinned {
 public:
  ControlPlane(Env env, const Replica::Surroundings& surroundings, Trace& trace);

  /// Kills `controller`, `apiserver` or one replica of either, and returns what restarts it.
  Task Crash(const std::string& target);

  /// Goes to any replica, which drops it if it is down.
  void ServeXds(std::unique_ptr<xds::Sink> sink);

  /// A ready replica of `apiserver`, as its Service would pick; null if there is none.
  http::Handler* ApiServer();

  /// Of each replica that keeps some.
  std::vector<gameserver::PortBooks> PortBooks();

 private:
  Runtime& runtime_;
  std::vector<std::unique_ptr<Replica>> replicas_;  // Those of `controller` come first.
};

}  // namespace scrim::scenarios
