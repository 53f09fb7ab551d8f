#pragma once

#include <map>
#include <set>
#include <vector>

#include "fakes/cluster/actor.h"
#include "kube/index.h"
#include "kube/selector.h"
#include "model/service.h"

namespace scrim::fakes {

/// Kubernetes's three endpoint controllers: a Service with a selector gets slices and Endpoints for
/// its Pods, and the Endpoints of one without are mirrored into slices.
class EndpointsController : Pinned {
 public:
  EndpointsController(Env env, ApiServer& server);

  /// Call this before a user writes `object`. If it is Endpoints or a slice, its Service is the
  /// user's from then on, and the slices made for it so far are removed.
  void Yield(const Json& object);

 private:
  void OnChange(const Change& change);
  void Sync(const kube::Key& key);
  void SyncFromPods(const model::Service& service);
  void SetSlices(const kube::Key& service, std::vector<Json> slices);

  Actor actor_;
  std::set<kube::Key> own_endpoints_;  // Services for which the user wrote Endpoints.
  std::set<kube::Key> own_slices_;
  std::map<kube::Key, kube::Selector> selectors_;  // Of the Services that follow Pods.
  kube::Index<kube::Key, kube::Key> slices_;       // Those made here, by Service.
  kube::WorkQueue queue_;
  PodBatches batches_;
  Handle changes_;
};

}  // namespace scrim::fakes
