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
class ProxyResources : NonCopyable {
 public:
  /// How long a warming cluster waits for its assignment.
  static constexpr Duration kFetchTimeout = 15s;

  struct AcceptedResource {
    std::string bytes;
    std::string version;
  };

  /// The names of the assignments or route tables that the clusters or listeners refer to.
  struct References {
    std::set<std::string> names;
    std::uint64_t version = 0;  // Grows when the names change.
  };

  /// `on_warm` runs whenever a cluster has finished warming.
  ProxyResources(Runtime& runtime, Task on_warm)
      : runtime_(runtime), on_warm_(std::move(on_warm)) {}

  /// Applies all of a response or none of it, and returns the resource names in it. If `complete`,
  /// resources that the response omits are deleted.
  Result<Strings> Accept(const ReceivedResponse& response, bool complete);

  const References& references(xds::ResourceType type) const { return references_[type]; }
  const ProxyConfig& config() const { return config_; }
  const std::map<std::string, AcceptedResource>& accepted(xds::ResourceType type) const {
    return accepted_[type];
  }
  bool warming() const { return !warming_.empty(); }

 private:
  struct WarmingCluster {
    ProxyCluster cluster;
    bool health_checking = false;
    Timer timer;
  };

  void Put(xds::ResourceType type, DecodedResource resource,
           const ReceivedResponse::ReceivedResource& received);
  void Remove(xds::ResourceType type, const std::string& name);
  void FinishWarmingAfter(const std::string& name, Duration delay);
  void StartHealthChecks(const std::set<std::string>& assignments);
  std::set<std::string> FindReferencedNames(xds::ResourceType type) const;

  /// Also drops the resources that nothing refers to any more.
  void UpdateReferences(xds::ResourceType type);

  Runtime& runtime_;
  Task on_warm_;
  ProxyConfig config_;
  xds::PerType<std::map<std::string, AcceptedResource>> accepted_;
  xds::PerType<References> references_;
  std::map<std::string, WarmingCluster> warming_;
};

}  // namespace scrim::fakes
