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
class Stream : Pinned {
 public:
  /// How long routes wait for a client that does not fetch or acknowledge its clusters.
  static constexpr Duration kPatience = 5s;

  /// Names that a client may subscribe to or hold, for one type.
  static constexpr std::size_t kMaxNames = 500'000;
  static constexpr std::size_t kMaxNameBytes = 256;

  Stream(Env env, Store& store, Sink& sink);

  /// An error means that the stream must be closed.
  Result<void> OnRequest(std::string_view bytes);

  /// What the client calls itself, quoted.
  std::string client() const { return Quote(node_); }

 private:
  Subscription& Of(Type type) { return subscriptions_[static_cast<std::size_t>(type)]; }

  void Flush();
  void SendClusters();
  void SendEndpoints();
  bool AwaitsClusterRequest();
  bool LacksClusters();
  bool InUse(const std::string& cluster);
  void StageRoutes();
  bool RoundIsOpen() const;

  /// Returns whether that has ended a round.
  bool SendRoutes();
  void LosePatience();
  void Send(const std::optional<Response>& response);

  Env env_;
  Store& store_;
  Sink& sink_;
  std::string node_;
  std::vector<Subscription> subscriptions_;

  /// The listeners and routes of this round, which wait for step 1 to end.
  PerType<Resources> staged_;

  std::set<std::string> unsent_assignments_;  // Of the new clusters.
  std::set<Type> unacknowledged_;             // Responses in flight that those clusters depend on.
  bool resumes_routes_ = false;
  bool may_ask_for_clusters_ = true;
  bool warned_of_type_ = false;
  Timer patience_;
  Handle store_changes_;
};

}  // namespace scrim::xds
