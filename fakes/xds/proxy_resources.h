#pragma once

#include <map>
#include <set>
#include <string>

#include "base/runtime.h"
#include "fakes/xds/client_messages.h"
#include "fakes/xds/decode.h"

namespace scrim::fakes {

/// The resources of a simulated Envoy, and how they take effect. A new or changed cluster warms
/// until it gets a fresh assignment and a round of health checks; the old one serves meanwhile.
class ProxyResources : Pinned {
 public:
  /// How long a warming cluster waits for its assignment.
  static constexpr Duration kFetchTimeout = 15s;

  struct Held {
    std::string bytes;
    std::string version;
  };

  /// `on_warm` runs whenever a cluster has finished warming.
  ProxyResources(Runtime& runtime, Task on_warm)
      : runtime_(runtime), on_warm_(std::move(on_warm)) {}

  /// Takes all of a response or none, and returns the names in it. If `complete`, what it leaves
  /// out is deleted.
  Result<Strings> Accept(const ReceivedResponse& response, bool complete);

  /// The assignments or route tables that its clusters or listeners need.
  std::set<std::string> Wanted(xds::Type type) const;

  const ProxyConfig& config() const { return config_; }
  const std::map<std::string, Held>& held(xds::Type type) const { return held_[type]; }
  bool warming() const { return !warming_.empty(); }

 private:
  struct Warming {
    ProxyCluster cluster;
    bool checking = false;
    Timer timer;
  };

  void Put(xds::Type type, DecodedResource resource, const ReceivedResponse::Resource& received);
  void Remove(xds::Type type, const std::string& name);
  void WarmAfter(const std::string& name, Duration delay);
  void DropUnwanted();

  Runtime& runtime_;
  Task on_warm_;
  ProxyConfig config_;
  xds::PerType<std::map<std::string, Held>> held_;
  std::map<std::string, Warming> warming_;
};

}  // namespace scrim::fakes
