#pragma once

#include <map>
#include <string>

#include "kube/api.h"

namespace scrim::scenarios {

/// Confines a run to its own objects in a real cluster. Every object that it creates gets the run's
/// label, which Kubernetes copies to Pods and EndpointSlices. Lists and watches show only objects
/// with that label, and a write to any other object is refused.
class RunScopedApi final : public kube::Api {
 public:
  static constexpr const char* kRunLabel = "scrim.dev/run";

  RunScopedApi(Runtime& runtime, kube::Api& api, std::string run_id)
      : runtime_(runtime), api_(api), run_id_(std::move(run_id)) {}

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

  /// Each resource of which the run may have created an object, by Resource::Name().
  const std::map<std::string, kube::Resource>& created_resources() const {
    return created_resources_;
  }

  /// Whether a create is in flight. A create is completed even if its Handle is dropped.
  bool has_pending_creates() const { return !pending_creates_.empty(); }

 private:
  void AddRunSelector(kube::Selectors& selectors) const;
  void AddRunLabel(kube::Request& request, const Json& live) const;

  Runtime& runtime_;
  kube::Api& api_;
  std::string run_id_;
  std::map<std::string, kube::Resource> created_resources_;
  std::map<std::uint64_t, Handle> pending_creates_;
  std::uint64_t next_create_id_ = 0;
};

}  // namespace scrim::scenarios
