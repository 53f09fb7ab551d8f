#pragma once

#include "fakes/kube/admission.h"
#include "fakes/kube/object_store.h"

namespace scrim::fakes {

/// GKE Autopilot's webhook, which swaps a Pod's host ports for free ones of the range that it asks
/// for. It comes before `next`, and acts only while the store holds Configuration().
class Autopilot final : public Admission {
 public:
  Autopilot(const ObjectStore& store, Admission& next) : store_(store), next_(next) {}

  /// The MutatingWebhookConfiguration by which such a cluster is known.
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
