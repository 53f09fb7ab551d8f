#pragma once

#include "fakes/kube/admission.h"
#include "fakes/kube/object_store.h"

namespace scrim::fakes {

/// GKE Autopilot's webhook, which replaces a Pod's host ports with free ones from the requested
/// range. It runs before `next`, and only while the store holds Configuration().
class AutopilotWebhook final : public Admission {
 public:
  AutopilotWebhook(const ObjectStore& store, Admission& next) : store_(store), next_(next) {}

  /// The MutatingWebhookConfiguration that identifies an Autopilot cluster.
  static Json Configuration();

  kube::Reply Mutate(const kube::Resource& resource, Json object, const Json& old) override;

  tl::expected<void, kube::Status> Validate(const kube::Resource& resource, const Json& object,
                                            const Json& old) override {
    return next_.Validate(resource, object, old);
  }

 private:
  void AssignPorts(Json& pod);

  const ObjectStore& store_;
  Admission& next_;
  int assigned_ = 0;
};

}  // namespace scrim::fakes
