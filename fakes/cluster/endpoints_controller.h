#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "fakes/cluster/direct_client.h"
#include "kube/index.h"
#include "kube/selector.h"
#include "model/service.h"

namespace scrim::fakes {

/// Kubernetes's three endpoint controllers: a Service with a selector gets slices and Endpoints for
/// its Pods, and the Endpoints of one without are mirrored into slices.
class EndpointsController : NonCopyable {
 public:
  EndpointsController(Env env, ApiServer& server);

  /// Call this before a user writes `object`. If it is Endpoints or a slice, its Service is the
  /// user's from then on, and the slices made for it so far are removed.
  void YieldToUser(const Json& object);

 private:
  using NamespacedLabel =
      std::tuple<std::string, std::string, std::string>;  // Namespace, key, value.

  struct PodSelector {
    kube::Selector selector;
    NamespacedLabel rarest_label;  // Only the Pods that have it are compared with the selector.
  };

  static std::vector<NamespacedLabel> LabelsIn(const std::string& ns, const StringMap& labels);
  void OnPodChange(const StoreChange& change);
  void OnChange(const StoreChange& change);
  void Sync(const kube::Key& key);
  void SyncFromPods(const model::Service& service);
  void SetSlices(const kube::Key& service, std::vector<Json> slices);

  DirectClient client_;
  std::set<kube::Key> user_endpoints_;  // Services for which the user wrote Endpoints.
  std::set<kube::Key> user_slices_;
  std::map<kube::Key, PodSelector> selectors_;  // Of the Services that select Pods.
  kube::Index<kube::Key, kube::Key> slices_;    // The slices created here, by Service.
  kube::Index<NamespacedLabel, kube::Key> services_by_rarest_label_;
  kube::Index<NamespacedLabel, kube::Key> pods_by_label_;
  kube::WorkQueue queue_;
  PodChangeBatcher batcher_;
  Handle changes_;
};

}  // namespace scrim::fakes
