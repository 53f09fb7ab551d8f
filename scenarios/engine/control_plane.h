#pragma once

#include <memory>
#include <vector>

#include "scenarios/engine/replica.h"
#include "scenarios/engine/trace.h"

namespace scrim::scenarios {

/// `scrim-controller` as it is deployed: replicas of `controller`, with the gateway and the
/// GameServers, and replicas of `apiserver`.
class ControlPlane final : public http::Handler {
 public:
  ControlPlane(Env env, const Replica::Surroundings& surroundings, Trace& trace);

  /// Kills `controller`, `apiserver` or one replica of either, and returns what restarts it.
  Task Crash(const std::string& target);
  /// The replicas that such a target stands for.
  Strings NamesOf(const std::string& target) const;

  /// Goes to any replica, which drops it if it is down.
  void ServeXds(std::unique_ptr<xds::Sink> sink);

  /// Goes to a ready replica of `apiserver`, as its Service would send it. With none, it gets 503.
  Handle Serve(const http::Request& request, Respond respond) override;

  /// Of each replica that keeps some.
  std::vector<gameserver::PortBooks> PortBooks();

 private:
  Runtime& runtime_;
  std::vector<std::unique_ptr<Replica>> replicas_;  // Those of `controller` come first.
};

}  // namespace scrim::scenarios
