#pragma once

#include <map>
#include <string>

#include "kube/api.h"

namespace scrim::scenarios {

/// Confines a run to its own objects in a real cluster. All that it creates gets the run's label,
/// which Kubernetes hands down to Pods and slices. Lists and watches show only objects with that
/// label, and a write to any other is refused.
class FencedApi final : public kube::Api {
 public:
  static constexpr const char* kRunLabel = "scrim.dev/run";

  FencedApi(kube::Api& api, std::string run) : api_(api), run_(std::move(run)) {}

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

  /// Each resource of which it may have made an object, by Resource::Name().
  const std::map<std::string, kube::Resource>& written() const { return written_; }

  /// Whether an object may yet appear. A creation is seen through even if its Handle is dropped.
  bool creating() const { return !creations_.empty(); }

 private:
  void Narrow(kube::Selectors& selectors) const;
  void Label(kube::Request& request, const Json& live) const;

  kube::Api& api_;
  std::string run_;
  std::map<std::string, kube::Resource> written_;
  std::map<std::uint64_t, Handle> creations_;
  std::uint64_t next_creation_ = 0;
};

}  // namespace scrim::scenarios
