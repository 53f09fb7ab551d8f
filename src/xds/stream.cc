#include "xds/stream.h"

#include <algorithm>

namespace scrim::xds {
namespace {

constexpr Counter kResponses{"scrim_xds_responses_total", "Discovery responses sent."};
constexpr Counter kNacks{"scrim_xds_nacks_total", "Discovery responses that a client rejected."};

constexpr std::array kRoutingTypes{ResourceType::kListeners, ResourceType::kRoutes};

}  // namespace

Stream::Stream(Env env, Store& store, Sink& sink) : env_(env), store_(store), sink_(sink) {
  for (const ResourceType type : kResourceTypes) {
    subscriptions_.emplace_back(store, sink.variant(), type);
    env_.metrics.Add(kNacks, {{"type", NameOf(type)}}, 0);
  }
  store_changes_ = store.OnChange([this](const std::vector<ResourceId>& changed) {
    for (const ResourceId& id : changed) SubscriptionTo(id.type).MarkChanged(id.name);
    Flush();
  });
}

Result<void> Stream::OnRequest(std::string_view bytes) {
  ASSIGN_OR_RETURN(const DiscoveryRequest request, DecodeRequest(sink_.variant(), bytes));
  if (node_.empty()) node_ = request.node.substr(0, kMaxNameBytes);
  const std::optional<ResourceType> type = TypeWithUrl(request.type_url);
  if (!type) {
    if (!warned_of_unknown_type_) {
      warned_of_unknown_type_ = true;
      env_.log.Warn("xDS client {} asks for {}, which is not served", client_name(),
                    Quote(request.type_url));
    }
    return {};
  }
  const auto too_long = [](const std::string& name) { return name.size() > kMaxNameBytes; };
  if (std::ranges::any_of(request.names, too_long) ||
      std::ranges::any_of(request.initial_versions, too_long, &StringMap::value_type::first)) {
    return Fail("it asks for a name longer than {} bytes", kMaxNameBytes);
  }
  Subscription& subscription = SubscriptionTo(*type);
  if (*type == ResourceType::kRoutes && !subscription.requested()) {
    resumes_routes_ = !request.version.empty() || !request.initial_versions.empty();
    if (resumes_routes_) env_.log.NoteRareBranch(RareBranch::kXdsRoutesResumed);
    // We cannot tell which assignment a warming client waits for, so it gets them all.
    if (AwaitsClusterRequest()) SubscriptionTo(ResourceType::kEndpoints).ForceResendAll();
  }
  if (subscription.OnRequest(request)) {
    env_.metrics.Add(kNacks, {{"type", NameOf(*type)}});
    env_.log.Warn("xDS client {} rejected its {}: {}", client_name(), NameOf(*type),
                  request.rejection.value_or("").substr(0, 2000));
  }
  if (subscription.size() > kMaxNames)
    return Fail("it names more than {} {}", kMaxNames, NameOf(*type));
  if (!subscription.in_flight()) unacknowledged_.erase(*type);
  Flush();
  return {};
}

void Stream::Flush() {
  if (!store_.ready()) return;
  // Ending a round can start the next, and may cause no ACK that would call Flush again.
  do {
    // Newer clusters wait for the round to end, or steady churn could hold its routes back for
    // ever.
    if (!RoundIsOpen()) {
      SendClusters();
      if (!LacksClusters()) StageRoutes();
    }
    SendEndpoints();
  } while (SendRoutes());
  const bool routes_wait = !SubscriptionTo(ResourceType::kListeners).stale().empty() ||
                           !SubscriptionTo(ResourceType::kRoutes).stale().empty();
  if (!RoundIsOpen() && !(routes_wait && AwaitsClusterRequest())) {
    cluster_ack_timer_ = {};
  } else if (!cluster_ack_timer_) {
    cluster_ack_timer_ = env_.runtime.After(kClusterAckTimeout, [this] { OnClusterAckTimeout(); });
  }
}

bool Stream::RoundIsOpen() const {
  return !staged_[ResourceType::kListeners].empty() || !staged_[ResourceType::kRoutes].empty();
}

void Stream::SendClusters() {
  Subscription& clusters = SubscriptionTo(ResourceType::kClusters);
  if (clusters.in_flight()) return;
  std::set<std::string> added;
  for (const std::string& name : clusters.StaleNames()) {
    ResourcePtr cluster = store_.Find(ResourceType::kClusters, name);
    const bool sent = clusters.LastSent(name) != nullptr;
    if (cluster == nullptr && sent && IsClusterInUse(name)) {
      env_.log.NoteRareBranch(RareBranch::kXdsRemovalHeldBack);
      continue;
    }
    if (!sent) added.insert(added.end(), name);
    if (cluster == nullptr || cluster->dependencies.empty()) unsent_assignments_.erase(name);
    clusters.ClearStale(name);
    clusters.Enqueue(name, std::move(cluster));
  }
  std::vector<ResourcePtr> changed;
  Send(clusters.NextResponse(&changed));
  for (const ResourcePtr& cluster : changed) {
    // Envoy warms a changed cluster until it gets an assignment, even an unchanged one.
    for (const std::string& assignment : cluster->dependencies)
      SubscriptionTo(ResourceType::kEndpoints).ForceResend(assignment);
    if (!clusters.wildcard() || !added.contains(cluster->id.name)) continue;
    unsent_assignments_.insert(cluster->dependencies.begin(), cluster->dependencies.end());
    unacknowledged_.insert(ResourceType::kClusters);
  }
}

void Stream::SendEndpoints() {
  Subscription& endpoints = SubscriptionTo(ResourceType::kEndpoints);
  if (endpoints.in_flight()) return;
  const Subscription& clusters = SubscriptionTo(ResourceType::kClusters);
  const bool warming_unknown_cluster =
      SubscriptionTo(ResourceType::kRoutes).requested() && AwaitsClusterRequest();
  for (const std::string& name : endpoints.StaleNames()) {
    // An assignment is named after its first cluster. It is not sent ahead of a pending change to
    // that cluster, unless the client is waiting for it.
    const ResourcePtr cluster = clusters.LastSent(name);
    const bool cluster_is_stale = cluster != nullptr && clusters.stale().contains(name);
    if (cluster_is_stale && !endpoints.MustResend(name)) continue;
    ResourcePtr assignment = store_.Find(ResourceType::kEndpoints, name);
    // A cluster that is gone from the Store still needs an assignment to finish warming.
    const bool send_empty = assignment == nullptr && (cluster_is_stale || warming_unknown_cluster);
    if (send_empty) {
      env_.log.NoteRareBranch(RareBranch::kXdsAssignmentStoodIn);
      assignment = EmptyAssignment(name);
    }
    if (!cluster_is_stale && !send_empty) endpoints.ClearStale(name);
    endpoints.Enqueue(name, std::move(assignment));
  }
  const std::optional<DiscoveryResponse> response = endpoints.NextResponse();
  if (!response) return;
  for (const ResourcePtr& assignment : response->resources) {
    if (unsent_assignments_.erase(assignment->id.name) > 0)
      unacknowledged_.insert(ResourceType::kEndpoints);
  }
  Send(response);
}

// An Envoy that reconnects while a cluster is warming asks for everything but clusters at first.
bool Stream::AwaitsClusterRequest() {
  return may_ask_for_clusters_ && !SubscriptionTo(ResourceType::kClusters).requested() &&
         (resumes_routes_ || SubscriptionTo(ResourceType::kEndpoints).requested());
}

bool Stream::LacksClusters() {
  const Subscription& clusters = SubscriptionTo(ResourceType::kClusters);
  if (!clusters.wildcard()) return AwaitsClusterRequest();
  return std::ranges::any_of(clusters.stale(), [&](const std::string& name) {
    const ResourcePtr cluster = store_.Find(ResourceType::kClusters, name);
    return cluster != nullptr && clusters.Wants(*cluster) && clusters.LastSent(name) == nullptr;
  });
}

bool Stream::IsClusterInUse(const std::string& cluster) {
  return std::ranges::any_of(
      kRoutingTypes, [&](ResourceType type) { return SubscriptionTo(type).DependsOn(cluster); });
}

void Stream::StageRoutes() {
  for (const ResourceType type : kRoutingTypes) {
    if (SubscriptionTo(type).in_flight()) continue;
    for (const std::string& name : SubscriptionTo(type).StaleNames()) {
      SubscriptionTo(type).ClearStale(name);
      staged_[type][name] = store_.Find(type, name);
    }
  }
}

bool Stream::SendRoutes() {
  const bool ends_round = RoundIsOpen() && unsent_assignments_.empty() && unacknowledged_.empty();
  for (const ResourceType type : kRoutingTypes) {
    Subscription& subscription = SubscriptionTo(type);
    if (ends_round) {
      ResourcesByName staged = std::exchange(staged_[type], {});
      for (auto& [name, resource] : staged) subscription.Enqueue(name, std::move(resource));
    }
    // A first response must be complete: an empty one would tell the client that there are none.
    if (subscription.has_responded() || (staged_[type].empty() && subscription.stale().empty()))
      Send(subscription.NextResponse());
  }
  if (ends_round) cluster_ack_timer_ = {};
  return ends_round;
}

void Stream::OnClusterAckTimeout() {
  env_.log.Warn("xDS client {} has not taken up its clusters in {}; sending its routes anyway",
                client_name(), FormatDuration(kClusterAckTimeout));
  cluster_ack_timer_ = {};
  may_ask_for_clusters_ = false;
  unsent_assignments_.clear();
  unacknowledged_.clear();
  Flush();
}

void Stream::Send(const std::optional<DiscoveryResponse>& response) {
  if (!response) return;
  env_.metrics.Add(kResponses, {{"type", NameOf(response->type)}});
  sink_.Send(EncodeResponse(sink_.variant(), *response));
}

}  // namespace scrim::xds
