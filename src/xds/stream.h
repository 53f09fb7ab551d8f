#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/env.h"
#include "xds/subscription.h"

namespace scrim::xds {

/// Serves one client, and makes before it breaks. A change reaches the client in a round:
///
///   1. new and changed clusters, then their assignments;
///   2. once the client has acknowledged those, the listeners and routes as they were at step 1;
///   3. once it has acknowledged these, the removal of clusters that nothing uses any more.
///
/// An assignment that changes alone is sent at once.
class Stream : NonCopyable {
 public:
  /// How long routes wait for a client that does not fetch or acknowledge its clusters.
  static constexpr Duration kClusterAckTimeout = 5s;

  /// Names that a client may subscribe to or hold, for one type.
  static constexpr std::size_t kMaxNames = 500'000;
  static constexpr std::size_t kMaxNameBytes = 256;

  Stream(Env env, Store& store, Sink& sink);

  /// An error means that the stream must be closed.
  Result<void> OnRequest(std::string_view bytes);

  /// The client's node ID, quoted.
  std::string client_name() const { return Quote(node_); }

 private:
  Subscription& SubscriptionTo(ResourceType type) {
    return subscriptions_[static_cast<std::size_t>(type)];
  }

  void Flush();
  void SendClusters();
  void SendEndpoints();
  bool AwaitsClusterRequest();
  bool LacksClusters();
  bool IsClusterInUse(const std::string& cluster);
  void StageRoutes();
  bool RoundIsOpen() const;

  /// Returns whether this call ended a round.
  bool SendRoutes();
  void OnClusterAckTimeout();
  void Send(const std::optional<DiscoveryResponse>& response);

  Env env_;
  Store& store_;
  Sink& sink_;
  std::string node_;
  std::vector<Subscription> subscriptions_;

  /// The listeners and routes of this round, which wait for step 1 to end.
  PerType<ResourcesByName> staged_;

  std::set<std::string> unsent_assignments_;  // Those that the new clusters need.
  std::set<ResourceType> unacknowledged_;     // Responses in flight that those clusters depend on.
  bool resumes_routes_ = false;
  bool may_ask_for_clusters_ = true;
  bool warned_of_unknown_type_ = false;
  Timer cluster_ack_timer_;
  Handle store_changes_;
};

}  // namespace scrim::xds
